// Bytes from a Node stream, decoded and encoded by web streams.
const { Readable } = require('node:stream');
const chunk = Buffer.from('naïve café, plain text\n'.repeat(160));
(async () => {
  let bytes = 0;
  const source = Readable.toWeb(Readable.from(Array(6000).fill(chunk)));
  for await (const data of source.pipeThrough(new TextDecoderStream()).pipeThrough(new TextEncoderStream())) bytes += data.length;
  console.log(bytes);
})();
