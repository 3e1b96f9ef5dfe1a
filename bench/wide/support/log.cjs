// The text of a log file with this many lines, each of about 70 bytes.
module.exports = function log(lines) {
  let block = '';
  for (let i = 0; i < 1000; i++) block += `2026-03-${10 + i % 19} 10.0.${i % 251}.${i * 7 % 253} GET /api/items/${i * 7919 % 10007}?page=${i % 13} 200 ${i * 31 % 977} ms agent/1.${i % 9}\n`;
  return block.repeat(lines / 1000);
};
