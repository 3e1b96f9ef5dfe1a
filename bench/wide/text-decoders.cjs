// StringDecoder, TextDecoder and TextEncoder on chunks that split characters.
const { StringDecoder } = require('node:string_decoder');
const text = 'Grüße, 世界! Some plain words follow. '.repeat(4000), data = Buffer.from(text);
const strings = new StringDecoder('utf8'), decoder = new TextDecoder(), encoder = new TextEncoder();
let length = 0;
for (let round = 0; round < 40; round++) {
  for (const size of [100, 16384]) {
    for (let at = 0; at < data.length; at += size) {
      const chunk = data.subarray(at, at + size);
      length += strings.write(chunk).length + encoder.encode(decoder.decode(chunk, { stream: true })).length;
    }
  }
}
console.log(length);
