// Web Crypto's arguments: Web IDL conversions, and which algorithm can do what.
const { types } = require('util');

const failure = (name, message, cause) => new DOMException(message, cause ? { name, cause } : name);
const wrongType = (label, type) => errors.typeError('ERR_INVALID_ARG_TYPE', `${label} is not ${type}.`);

// Returns a copy, since the caller may change its data while we work.
function bytes(value, label) {
  const memory = ArrayBuffer.isView(value) ? value.buffer : value;
  if (!types.isArrayBuffer(memory)) throw wrongType(label, 'instance of ArrayBuffer, Buffer, TypedArray, or DataView');
  if (value.byteLength === 0) return Buffer.alloc(0);
  return Buffer.from(new Uint8Array(memory, value.byteOffset, value.byteLength));
}

function integer(value, label) {
  const number = Math.trunc(value);
  if (!Number.isFinite(number)) throw wrongType(label, 'a finite number');
  if (number < 0 || number > 0xffffffff) throw errors.typeError('ERR_OUT_OF_RANGE', `${label} is outside the expected range.`);
  return number;
}

function key(value, label) {
  const opened = native.openKey(value);
  if (!opened) throw wrongType(label, 'of type CryptoKey');
  opened.algorithm = JSON.parse(opened.algorithm);
  opened.type = opened.object.type;
  return opened;
}

function choice(value, type, choices) {
  const text = `${value}`;
  if (choices.includes(text)) return text;
  throw errors.typeError('ERR_INVALID_ARG_VALUE', `'${text}' is not a valid enum value of type ${type}.`);
}

const format = (value) => choice(value, 'KeyFormat', ['raw', 'raw-public', 'raw-secret', 'raw-seed', 'spki', 'pkcs8', 'jwk']);
const allUsages = ['encrypt', 'decrypt', 'sign', 'verify', 'deriveKey', 'deriveBits', 'wrapKey', 'unwrapKey'];

function usages(value) {
  if (typeof value !== 'object' || !value?.[Symbol.iterator]) throw wrongType('keyUsages', 'a sequence');
  return [...new Set([...value].map((usage) => choice(usage, 'KeyUsage', allUsages)))];
}

const members = {
  additionalData: bytes, context: bytes, counter: bytes, info: bytes, iv: bytes, label: bytes, publicExponent: bytes, salt: bytes,
  iterations: integer, length: integer, modulusLength: integer, saltLength: integer, tagLength: integer,
  hash: (value) => normalize(value, 'digest'),
  namedCurve: (value) => `${value}`,
  public: key,
};

// For each algorithm: the usages of its keys, and the members that each operation reads. A ? marks an optional one.
const signing = { private: ['sign'], public: ['verify'] };
const deriving = ['deriveKey', 'deriveBits'];
const agreeing = { private: deriving, public: [], deriveBits: 'public' };
const ciphering = ['encrypt', 'decrypt', 'wrapKey', 'unwrapKey'];
const rsa = { keyType: 'rsa', generateKey: 'hash modulusLength publicExponent', importKey: 'hash' };
const ec = { keyType: 'ec', generateKey: 'namedCurve', importKey: 'namedCurve' };
const aes = { secret: ciphering, generateKey: 'length', importKey: '', keyLength: 'length' };
const plain = { generateKey: '', importKey: '' };
const algorithms = {
  'RSASSA-PKCS1-v1_5': { ...rsa, ...signing, sign: '' },
  'RSA-PSS': { ...rsa, ...signing, sign: 'saltLength' },
  'RSA-OAEP': { ...rsa, private: ['decrypt', 'unwrapKey'], public: ['encrypt', 'wrapKey'], encrypt: 'label?' },
  'ECDSA': { ...ec, ...signing, sign: 'hash' },
  'ECDH': { ...ec, ...agreeing },
  'Ed25519': { ...plain, ...signing, keyType: 'ed25519', sign: '' },
  'Ed448': { ...plain, ...signing, keyType: 'ed448', sign: 'context?' },
  'X25519': { ...plain, ...agreeing, keyType: 'x25519' },
  'X448': { ...plain, ...agreeing, keyType: 'x448' },
  'AES-CBC': { ...aes, encrypt: 'iv' },
  'AES-CTR': { ...aes, encrypt: 'counter length' },
  'AES-GCM': { ...aes, encrypt: 'additionalData? iv tagLength?' },
  'AES-KW': { ...aes, secret: ['wrapKey', 'unwrapKey'], wrapKey: '' },
  'ChaCha20-Poly1305': { ...plain, secret: ciphering, keyLength: '', encrypt: 'additionalData? iv tagLength?' },
  'HMAC': { secret: ['sign', 'verify'], generateKey: 'hash length?', importKey: 'hash length?', keyLength: 'hash length?', sign: '' },
  'HKDF': { secret: deriving, importKey: '', keyLength: '', deriveBits: 'hash info salt' },
  'PBKDF2': { secret: deriving, importKey: '', keyLength: '', deriveBits: 'hash iterations salt' },
};
for (const name of ['SHA-1', 'SHA-256', 'SHA-384', 'SHA-512', 'SHA3-256', 'SHA3-384', 'SHA3-512']) algorithms[name] = { digest: '' };
const spellings = new Map(Object.keys(algorithms).map((name) => [name.toUpperCase(), name]));
const canonical = (name) => spellings.get(`${name}`.toUpperCase());

const missing = (member) => errors.typeError('ERR_MISSING_OPTION', `Failed to normalize algorithm: '${member}' is required.`);

function normalize(given, operation) {
  if (given === null || typeof given !== 'object') given = { name: `${given}` };
  if (given.name === undefined) throw missing('name');
  const name = canonical(given.name);
  const wanted = algorithms[name]?.[operation] ?? (operation === 'wrapKey' ? algorithms[name]?.encrypt : undefined);
  if (wanted === undefined) throw failure('NotSupportedError', 'Unrecognized algorithm name');
  const algorithm = { name };
  for (const entry of wanted ? wanted.split(' ') : []) {
    const member = entry.endsWith('?') ? entry.slice(0, -1) : entry;
    const value = given[member];
    if (value !== undefined) algorithm[member] = members[member](value, `algorithm.${member}`);
    else if (member === entry) throw missing(member);
  }
  return algorithm;
}

return { algorithms, bytes, canonical, failure, format, integer, key, normalize, usages, wrongType };
