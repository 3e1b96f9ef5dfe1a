// Lines, formats and objects printed to a pipe.
for (let i = 0; i < 25000; i++) {
  console.log(`request ${i} done`);
  console.log('%s took %d ms', 'query', i);
  console.log({ id: i, tags: ['a', 'b'] });
}
