// Objects through a pipeline of four streams.
const { Readable, Transform, PassThrough, Writable, pipeline } = require('node:stream');
let id = 0, sum = 0;
pipeline(
  new Readable({ objectMode: true, read() { this.push(id < 300000 ? { id: id++ } : null); } }),
  new Transform({ objectMode: true, transform(row, _, done) { done(null, { double: row.id * 2 }); } }),
  new PassThrough({ objectMode: true }),
  new Writable({ objectMode: true, write(row, _, done) { sum += row.double; done(); } }),
  (error) => console.log(error ?? sum),
);
