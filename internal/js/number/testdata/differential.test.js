// The digits of random numbers in every radix.
const { below, pick, compare } = require('../../testdata/differential/generator.cjs');

const bits = new DataView(new ArrayBuffer(8));

function anyFloat() {
  bits.setUint32(0, below(2 ** 32));
  bits.setUint32(4, below(2 ** 32));
  return bits.getFloat64(0);
}

const fraction = () => below(2 ** 32) / 2 ** 32 + below(2 ** 32) / 2 ** 64;

compare(2000, () => {
  const number = pick([anyFloat(), fraction(), -fraction() * 1e6, fraction() * 2 ** (48 + below(20)), below(1000) / 8, 1 - 2 ** -below(54)]);
  const radix = 2 + below(35);
  return [String(number), radix, number.toString(radix)];
});
