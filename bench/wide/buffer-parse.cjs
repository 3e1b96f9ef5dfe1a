// Length-prefixed frames, cut from chunks and unmasked, as a protocol's parser does.
const frame = Buffer.alloc(66, 'payload');
frame.writeUInt16BE(64, 0);
const chunk = Buffer.concat(Array(100).fill(frame)), mask = Buffer.from([1, 2, 3, 4]);
let sum = 0;
for (let round = 0; round < 150; round++) {
  for (let at = 0; at < chunk.length;) {
    const payload = chunk.subarray(at + 2, at += 2 + chunk.readUInt16BE(at));
    for (let i = 0; i < payload.length; i++) payload[i] ^= mask[i & 3];
    sum += payload.readUInt8(0);
  }
}
console.log(sum);
