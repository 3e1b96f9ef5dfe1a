// Encodings and searches on a megabyte.
const text = require('./support/log.cjs')(15000), accented = text.replaceAll('agent', 'café');
let sum = 0;
for (let i = 0; i < 40; i++) {
  const data = Buffer.from(text);
  sum += Buffer.from(data.toString('base64'), 'base64').length + Buffer.from(data.toString('hex'), 'hex').length;
  sum += data.toString().length + data.toString('latin1').length + data.indexOf('absent') + Buffer.from(accented).toString().length;
}
console.log(sum);
