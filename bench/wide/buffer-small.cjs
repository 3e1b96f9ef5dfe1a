// The everyday calls on short buffers.
let sum = 0;
for (let i = 0; i < 150000; i++) {
  const body = Buffer.from(`message number ${i}`);
  const head = Buffer.alloc(4);
  head.writeUInt32BE(body.length, 0);
  const frame = Buffer.concat([head, body]);
  sum += frame.readUInt32BE(0) + frame.subarray(4).toString().length + frame.toString('base64').length + frame.indexOf(32);
}
console.log(sum);
