// The methods of SubtleCrypto. The caller turns what they throw into a rejection.
const { crypto, keys, parameters } = native;
const { bytes, failure, normalize } = parameters;

const PSS_PADDING = 6;
const refused = (message) => failure('OperationError', message);
const detach = (view) => (ArrayBuffer.isView(view) ? new Uint8Array(view).buffer : view);
const outcome = (work) => work.then(detach, keys.operationFailed);

function usable(value, { name }, usage) {
  const key = parameters.key(value, 'key');
  const deriving = usage.startsWith('derive');
  if (key.algorithm.name !== name && (!deriving || key.usages.includes(usage))) throw failure('InvalidAccessError', 'Key algorithm mismatch');
  if (key.usages.includes(usage)) return key;
  throw failure('InvalidAccessError', deriving ? `baseKey does not have ${usage} usage` : `Unable to use this key to ${usage}`);
}

// Only the last bits of the counter count, so the data after they wrap is a second message.
async function countMode(run, data, { counter, length }) {
  const start = BigInt(`0x${counter.toString('hex')}`);
  const period = 1n << BigInt(length);
  if (BigInt(Math.ceil(data.length / 16)) > period) throw refused('The counter would repeat');
  const untilWrap = Number(period - start % period) * 16;
  if (data.length <= untilWrap) return run(data, counter);
  const wrapped = Buffer.from((start - start % period).toString(16).padStart(32, '0'), 'hex');
  return Buffer.concat([await run(data.subarray(0, untilWrap), counter), await run(data.subarray(untilWrap), wrapped)]);
}

function crypt(encrypt, algorithm, key, data) {
  const { name, iv, additionalData = '', tagLength = 128 } = algorithm;
  const bits = key.algorithm.length;
  const run = (cipher, ...rest) => outcome(native.crypt(encrypt, key.object, data, cipher, ...rest));
  switch (name) {
    case 'RSA-OAEP':
      return outcome(native.oaep(encrypt, key.object, data, key.algorithm.hash.name, algorithm.label ?? ''));
    case 'AES-KW':
      return run(`aes${bits}-wrap`, Buffer.alloc(8, 0xa6));
    case 'AES-CBC':
      if (iv.length !== 16) throw refused('algorithm.iv must contain exactly 16 bytes');
      return run(`aes-${bits}-cbc`, iv);
    case 'AES-CTR':
      if (algorithm.counter.length !== 16) throw refused('algorithm.counter must contain exactly 16 bytes');
      if (algorithm.length === 0 || algorithm.length > 128) throw refused('AES-CTR algorithm.length must be between 1 and 128');
      return outcome(countMode((part, counter) => native.crypt(encrypt, key.object, part, `aes-${bits}-ctr`, counter), data, algorithm));
  }
  const gcm = name === 'AES-GCM';
  if (!(gcm ? [32, 64, 96, 104, 112, 120, 128] : [128]).includes(tagLength)) throw refused(`${tagLength} is not a valid ${name} tag length`);
  if (!gcm && iv.length !== 12) throw refused('algorithm.iv must contain exactly 12 bytes');
  if (!encrypt && data.length < tagLength / 8) throw refused('The provided data is too small.');
  return run(gcm ? `aes-${bits}-gcm` : name, iv, additionalData, tagLength / 8);
}

function cipherMethod(usage) {
  return (given, key, data) => {
    const algorithm = normalize(given, 'encrypt');
    return crypt(usage === 'encrypt', algorithm, usable(key, algorithm, usage), bytes(data, 'data'));
  };
}

// Returns the arguments of crypto.sign and crypto.verify.
function signing(given, value, data, usage) {
  const algorithm = normalize(given, 'sign');
  const key = usable(value, algorithm, usage);
  const { name, saltLength, context } = algorithm;
  const padding = name === 'RSA-PSS' ? PSS_PADDING : undefined;
  const options = { key: key.object, dsaEncoding: 'ieee-p1363', padding, saltLength, context };
  return [(algorithm.hash ?? key.algorithm.hash)?.name, bytes(data, 'data'), options];
}

const isHMAC = ([, , { key }]) => key.type === 'secret';
const hmac = ([hash, data, { key }]) => crypto.createHmac(hash, key).update(data).digest();

async function agree({ name, public: peer }, key, length) {
  if (peer.type !== 'public') throw failure('InvalidAccessError', 'algorithm.public must be a public key');
  if (peer.algorithm.name !== name) throw failure('InvalidAccessError', 'key algorithm mismatch');
  if (peer.algorithm.namedCurve !== key.algorithm.namedCurve) throw failure('InvalidAccessError', 'Named curve mismatch');
  const secret = await outcome(native.agree({ privateKey: key.object, publicKey: peer.object }));
  if (length === null) return secret;
  if (length > secret.byteLength * 8) throw refused('derived bit length is too small');
  const bits = new Uint8Array(secret.slice(0, Math.ceil(length / 8)));
  if (length % 8) bits[bits.length - 1] &= 0xff00 >> (length % 8);
  return bits.buffer;
}

function derive(algorithm, key, length) {
  const { name, hash, salt, info, iterations } = algorithm;
  if (algorithm.public) return agree(algorithm, key, length);
  if (length === null) throw refused('length cannot be null');
  if (length % 8) throw refused('length must be a multiple of 8');
  if (iterations === 0) throw refused('iterations cannot be zero');
  if (name === 'HKDF') return outcome(native.hkdf(hash.name, key.object, salt, info, length / 8));
  return outcome(native.pbkdf2(key.object.export(), salt, iterations, length / 8, hash.name));
}

function keyData(format, data) {
  if (format !== 'jwk') return bytes(data, 'keyData');
  if (data != null && typeof data !== 'object') throw parameters.wrongType('keyData', 'a dictionary');
  return data ?? {};
}

// Throws unless an algorithm can do an operation. The detail is a second algorithm, for the operations that take one.
function rehearse(operation, algorithm, detail) {
  const alike = {
    decrypt: 'encrypt', verify: 'sign', unwrapKey: 'wrapKey', deriveKey: 'deriveBits', exportKey: 'importKey', getPublicKey: 'importKey',
  };
  const basic = alike[operation] ?? operation;
  if (!['encrypt', 'sign', 'digest', 'generateKey', 'importKey', 'deriveBits', 'wrapKey'].includes(basic)) throw refused(operation);
  if (operation === 'exportKey' || operation === 'getPublicKey') {
    const kind = parameters.algorithms[parameters.canonical(algorithm?.name ?? algorithm)];
    if (kind[operation === 'exportKey' ? 'generateKey' : 'private'] === undefined) throw refused(operation);
    return;
  }
  const normal = normalize(algorithm, basic);
  keys.checkCurve(normal);
  if (operation === 'generateKey') keys.keyLength(normal);
  if (operation === 'deriveBits' && !normal.public && (detail == null || detail % 8)) throw refused(operation);
  if (operation === 'deriveKey') keys.keyLength(normalize(detail, 'keyLength'));
  if (basic === 'wrapKey' && detail) rehearse(operation === 'wrapKey' ? 'exportKey' : 'importKey', detail);
}

return {
  supports(operation, algorithm, detail) {
    try {
      rehearse(`${operation}`, algorithm, detail);
      return true;
    } catch {
      return false;
    }
  },

  encrypt: cipherMethod('encrypt'),
  decrypt: cipherMethod('decrypt'),

  digest(algorithm, data) {
    const copy = bytes(data, 'data');
    return outcome(native.digest(normalize(algorithm, 'digest').name, copy));
  },

  sign(algorithm, key, data) {
    const job = signing(algorithm, key, data, 'sign');
    return isHMAC(job) ? detach(hmac(job)) : outcome(native.sign(...job));
  },

  verify(algorithm, key, signature, data) {
    const job = signing(algorithm, key, data, 'verify');
    const claimed = bytes(signature, 'signature');
    if (!isHMAC(job)) return outcome(native.verify(...job, claimed));
    const actual = hmac(job);
    return actual.length === claimed.length && crypto.timingSafeEqual(actual, claimed);
  },

  generateKey(algorithm, extractable, usages) {
    const list = parameters.usages(usages);
    return keys.generate(normalize(algorithm, 'generateKey'), !!extractable, list);
  },

  deriveBits(given, key, length) {
    const algorithm = normalize(given, 'deriveBits');
    return derive(algorithm, usable(key, algorithm, 'deriveBits'), length == null ? null : parameters.integer(length, 'length'));
  },

  async deriveKey(given, key, keyAlgorithm, extractable, usages) {
    const list = parameters.usages(usages);
    const algorithm = normalize(given, 'deriveBits');
    const target = normalize(keyAlgorithm, 'importKey');
    const length = keys.keyLength(normalize(keyAlgorithm, 'keyLength'));
    const secret = await derive(algorithm, usable(key, algorithm, 'deriveKey'), length);
    return keys.importKey('raw-secret', secret, target, !!extractable, list);
  },

  importKey(givenFormat, data, algorithm, extractable, usages) {
    const format = parameters.format(givenFormat);
    const material = keyData(format, data);
    const list = parameters.usages(usages);
    return keys.importKey(format, material, normalize(algorithm, 'importKey'), !!extractable, list);
  },

  exportKey: (format, key) => detach(keys.exportKey(parameters.format(format), parameters.key(key, 'key'))),

  wrapKey(format, key, wrappingKey, given) {
    const algorithm = normalize(given, 'wrapKey');
    const wrapper = usable(wrappingKey, algorithm, 'wrapKey');
    let data = keys.exportKey(parameters.format(format), parameters.key(key, 'key'));
    if (!ArrayBuffer.isView(data)) {
      const text = JSON.stringify(data);
      data = Buffer.from(algorithm.name === 'AES-KW' ? text.padEnd(Math.ceil(text.length / 8) * 8) : text);
    }
    return crypt(true, algorithm, wrapper, data);
  },

  async unwrapKey(givenFormat, wrapped, unwrappingKey, given, keyAlgorithm, extractable, usages) {
    const format = parameters.format(givenFormat);
    const list = parameters.usages(usages);
    const algorithm = normalize(given, 'wrapKey');
    const target = normalize(keyAlgorithm, 'importKey');
    let data = Buffer.from(await crypt(false, algorithm, usable(unwrappingKey, algorithm, 'unwrapKey'), bytes(wrapped, 'wrappedKey')));
    try {
      if (format === 'jwk') data = keyData(format, JSON.parse(data));
    } catch (cause) {
      throw failure('DataError', 'Invalid wrapped JWK key', cause);
    }
    return keys.importKey(format, data, target, !!extractable, list);
  },

  getPublicKey(value, usages) {
    const { type, object, algorithm } = parameters.key(value, 'key');
    if (type !== 'private') throw failure(type === 'secret' ? 'NotSupportedError' : 'InvalidAccessError', 'key must be a private key');
    return keys.adopt(crypto.createPublicKey(object), algorithm, true, parameters.usages(usages));
  },

  fromKeyObject(object, algorithm, extractable, usages) {
    return keys.adopt(object, normalize(algorithm, 'importKey'), !!extractable, parameters.usages(usages));
  },

  showAlgorithm: (json) => JSON.parse(json, (name, value) => (name === 'publicExponent' ? new Uint8Array(value) : value)),
};
