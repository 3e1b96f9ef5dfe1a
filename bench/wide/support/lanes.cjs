// Calls step(i) for each i below count, with `width` calls in flight, and sums the results.
module.exports = async function lanes(width, count, step) {
  let next = 0, sum = 0;
  async function lane() {
    while (next < count) {
      const result = await step(next++);
      sum += result;
    }
  }
  await Promise.all(Array.from({ length: width }, lane));
  return sum;
};
