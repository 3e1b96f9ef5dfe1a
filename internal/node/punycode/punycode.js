// Punycode as RFC 3492 defines it. The constants are those of its section 5.

const digits = 'abcdefghijklmnopqrstuvwxyz0123456789';
const base = 36;
const firstCodePoint = 128;
const initialBias = 72;

const toCodePoints = (text) => Array.from(text, (character) => character.codePointAt(0));
const fromCodePoints = (points) => points.map((point) => String.fromCodePoint(point)).join('');
const threshold = (place, bias) => Math.min(Math.max(base * (place + 1) - bias, 1), 26);

function adapt(delta, count, isFirst) {
  delta = Math.floor(delta / (isFirst ? 700 : 2));
  delta += Math.floor(delta / count);
  let bias = 0;
  for (; delta > 455; bias += base) delta = Math.floor(delta / (base - 1));
  return Math.floor(bias + (base * delta) / (delta + 38));
}

function encodeNumber(number, bias) {
  let text = '';
  for (let place = 0; ; place++) {
    const limit = threshold(place, bias);
    if (number < limit) return text + digits[number];
    text += digits[limit + ((number - limit) % (base - limit))];
    number = Math.floor((number - limit) / (base - limit));
  }
}

function encode(text) {
  const points = toCodePoints(text);
  const basic = points.filter((point) => point < firstCodePoint);
  const others = [...new Set(points)].filter((point) => point >= firstCodePoint).sort((a, b) => a - b);
  let output = basic.length > 0 ? `${fromCodePoints(basic)}-` : '';
  let [next, delta, bias, placed] = [firstCodePoint, 0, initialBias, basic.length];

  for (const current of others) {
    delta += (current - next) * (placed + 1);
    for (const point of points) {
      if (point < current) delta++;
      if (point !== current) continue;
      output += encodeNumber(delta, bias);
      bias = adapt(delta, placed + 1, placed === basic.length);
      placed++;
      delta = 0;
    }
    delta++;
    next = current + 1;
  }
  return output;
}

function decode(text) {
  const delimiter = Math.max(text.lastIndexOf('-'), 0);
  const points = toCodePoints(text.slice(0, delimiter));
  if (points.some((point) => point >= firstCodePoint)) {
    throw new RangeError('Illegal input >= 0x80 (not a basic code point)');
  }

  let [point, position, bias] = [firstCodePoint, 0, initialBias];
  for (let at = delimiter > 0 ? delimiter + 1 : 0; at < text.length; position++) {
    const before = position;
    for (let place = 0, weight = 1; ; place++) {
      const digit = at < text.length ? digits.indexOf(text[at++].toLowerCase()) : -1;
      if (digit < 0) throw new RangeError('Invalid input');
      position += digit * weight;
      if (position >= 2 ** 31) throw new RangeError('Overflow: input needs wider integers to process');
      if (digit < threshold(place, bias)) break;
      weight *= base - threshold(place, bias);
    }
    const count = points.length + 1;
    bias = adapt(position - before, count, before === 0);
    point += Math.floor(position / count);
    position %= count;
    points.splice(position, 0, point);
  }
  return fromCodePoints(points);
}

// Converts each label of a domain, or of the domain of an email address.
function mapLabels(text, convert) {
  const start = text.indexOf('@') + 1;
  return text.slice(0, start) + text.slice(start).split(/[.\u3002\uff0e\uff61]/).map(convert).join('.');
}

return {
  version: '2.1.0',
  ucs2: { decode: toCodePoints, encode: fromCodePoints },
  decode,
  encode,
  toASCII: (text) => mapLabels(text, (label) => (/[^\0-\x7f]/.test(label) ? `xn--${encode(label)}` : label)),
  toUnicode: (text) => mapLabels(text, (label) => (label.startsWith('xn--') ? decode(label.slice(4).toLowerCase()) : label)),
};
