// Web Crypto's keys: generating, importing and exporting them as KeyObjects.
const { crypto } = native;
const { algorithms, failure } = native.parameters;

const curves = { 'P-256': 'prime256v1', 'P-384': 'secp384r1', 'P-521': 'secp521r1' };
const blockBits = { 'SHA-1': 512, 'SHA-256': 512, 'SHA-384': 1024, 'SHA-512': 1024, 'SHA3-256': 1088, 'SHA3-384': 832, 'SHA3-512': 576 };
const badData = (message, cause) => failure('DataError', message, cause);

function checkCurve({ namedCurve }) {
  if (namedCurve !== undefined && !Object.hasOwn(curves, namedCurve)) throw failure('NotSupportedError', 'Unrecognized namedCurve');
}

function checkUsages(name, usages, allowed) {
  if (usages.some((usage) => !allowed.includes(usage))) throw failure('SyntaxError', `Unsupported key usage for a ${name} key`);
}

function describeSecret(object, { name, hash, length }, extractable) {
  const bits = object.symmetricKeySize * 8;
  if (name === 'HMAC') {
    if (length === 0) throw badData('HmacImportParams.length cannot be 0');
    if (length % 8) throw failure('NotSupportedError', 'Unsupported HmacImportParams.length');
    if (bits === 0) throw badData('Zero-length key is not supported');
    if (length !== undefined && length !== bits) throw badData('Invalid key length');
    return { name, hash, length: bits };
  }
  if (algorithms[name].deriveBits) {
    if (extractable) throw failure('SyntaxError', `${name} keys are not extractable`);
    return { name };
  }
  const aes = name.startsWith('AES');
  if (!(aes ? [128, 192, 256] : [256]).includes(bits)) throw badData('Invalid key length');
  return aes ? { name, length: bits } : { name };
}

// Returns the algorithm attribute of a key, having checked that the key suits it.
function describe(object, algorithm, extractable) {
  const { name, hash, namedCurve } = algorithm;
  if (object.asymmetricKeyType !== algorithms[name].keyType) throw badData('Invalid key type');
  if (object.type === 'secret') return describeSecret(object, algorithm, extractable);
  const details = object.asymmetricKeyDetails;
  if (details.namedCurve !== curves[namedCurve]) throw badData('Named curve mismatch');
  if (!hash) return { name, namedCurve };
  const digits = details.publicExponent.toString(16);
  const publicExponent = [...Buffer.from(digits.length % 2 ? `0${digits}` : digits, 'hex')];
  return { name, modulusLength: details.modulusLength, publicExponent, hash };
}

function adopt(object, algorithm, extractable, usages) {
  checkCurve(algorithm);
  const description = describe(object, algorithm, extractable);
  checkUsages(algorithm.name, usages, algorithms[algorithm.name][object.type]);
  if (usages.length === 0 && object.type !== 'public') {
    throw failure('SyntaxError', `Usages cannot be empty when importing a ${object.type} key.`);
  }
  return native.makeKey(object, JSON.stringify(description), extractable, usages);
}

// Returns the size in bits of a new secret key, or null for an algorithm that takes any.
function keyLength({ name, hash, length }) {
  if (name === 'HMAC') {
    if (length === 0) throw failure('OperationError', 'Zero-length key is not supported');
    return length ?? blockBits[hash.name];
  }
  if (!name.startsWith('AES')) return algorithms[name].deriveBits ? null : 256;
  if (![128, 192, 256].includes(length)) throw failure('OperationError', 'AES key length must be 128, 192, or 256 bits');
  return length;
}

async function generate(algorithm, extractable, usages) {
  const { name, namedCurve, modulusLength } = algorithm;
  const kind = algorithms[name];
  checkCurve(algorithm);
  checkUsages(name, usages, kind.secret ?? [...kind.private, ...kind.public]);
  const own = usages.filter((usage) => (kind.secret ?? kind.private).includes(usage));
  if (own.length === 0) throw failure('SyntaxError', 'Usages cannot be empty when creating a key.');
  if (kind.secret) return adopt(crypto.createSecretKey(crypto.randomBytes(keyLength(algorithm) / 8)), algorithm, extractable, own);

  const publicExponent = algorithm.publicExponent?.reduce((total, byte) => total * 256 + byte, 0);
  const pair = await native.generateKeyPair(kind.keyType, { namedCurve, modulusLength, publicExponent }).catch(operationFailed);
  return {
    publicKey: adopt(pair.publicKey, algorithm, true, usages.filter((usage) => kind.public.includes(usage))),
    privateKey: adopt(pair.privateKey, algorithm, extractable, own),
  };
}

function operationFailed(cause) {
  throw failure('OperationError', 'The operation failed for an operation-specific reason', cause);
}

// Returns the alg member of a JWK, for the algorithms that have one.
function jwkAlgorithm({ name, hash }, object) {
  if (hash?.name.startsWith('SHA3')) return undefined;
  const size = hash?.name.slice(4);
  if (name.startsWith('AES')) return `A${object.symmetricKeySize * 8}${name.slice(4)}`;
  return {
    'HMAC': `HS${size}`, 'RSASSA-PKCS1-v1_5': `RS${size}`, 'RSA-PSS': `PS${size}`, 'Ed25519': name, 'Ed448': name,
    'RSA-OAEP': size === '1' ? name : `${name}-${size}`, 'ChaCha20-Poly1305': 'C20P',
  }[name];
}

function parse(read) {
  try {
    return read();
  } catch (cause) {
    throw badData('Invalid keyData', cause);
  }
}

function checkPurpose(jwk, kind, extractable, usages) {
  if (usages.length > 0 && jwk.use !== undefined && jwk.use !== (kind.sign === undefined ? 'enc' : 'sig')) {
    throw badData('Invalid JWK "use" Parameter');
  }
  if (jwk.key_ops !== undefined) {
    const operations = new Set(jwk.key_ops);
    if (operations.size !== jwk.key_ops.length) throw badData('Duplicate key operation');
    if (usages.some((usage) => !operations.has(usage))) throw badData('Key operations and usage mismatch');
  }
  if (jwk.ext === false && extractable) throw badData('JWK "ext" Parameter and extractable mismatch');
}

function readJWK(jwk, algorithm, extractable, usages) {
  const { name, namedCurve } = algorithm;
  const kind = algorithms[name];
  const keyType = kind.secret ? 'oct' : { rsa: 'RSA', ec: 'EC' }[kind.keyType] ?? 'OKP';
  if (!jwk.kty) throw badData('Invalid keyData');
  if (jwk.kty !== keyType) throw badData('Invalid JWK "kty" Parameter');
  if (keyType === 'EC' && jwk.crv !== namedCurve) throw badData('JWK "crv" does not match the requested algorithm');
  if (keyType === 'OKP' && jwk.crv !== name) throw badData('JWK "crv" Parameter and algorithm name mismatch');
  checkPurpose(jwk, kind, extractable, usages);
  const object = parse(() => {
    if (kind.secret) return crypto.createSecretKey(errors.checkString(jwk.k, 'k'), 'base64url');
    return (jwk.d === undefined ? crypto.createPublicKey : crypto.createPrivateKey)({ key: jwk, format: 'jwk' });
  });
  if (keyType === 'OKP' && object.export({ format: 'jwk' }).x !== jwk.x) throw badData('Invalid keyData');
  const expected = name === 'ECDSA' ? `ES${namedCurve.slice(2).replace('521', '512')}` : jwkAlgorithm(algorithm, object);
  if (jwk.alg !== undefined && expected && jwk.alg !== expected && !(keyType === 'OKP' && jwk.alg === 'EdDSA')) {
    throw badData('JWK "alg" does not match the requested algorithm');
  }
  return object;
}

// Returns the kind of key that a format holds for an algorithm, other than JWK.
function typeIn(format, name) {
  const kind = algorithms[name];
  if (kind.secret) return format === 'raw-secret' || (format === 'raw' && !name.startsWith('ChaCha')) ? 'secret' : undefined;
  if (format === 'raw' || format === 'raw-public') return kind.keyType === 'rsa' ? undefined : 'public';
  return { spki: 'public', pkcs8: 'private' }[format];
}

function importKey(format, data, algorithm, extractable, usages) {
  const { name, namedCurve } = algorithm;
  const type = typeIn(format, name);
  checkCurve(algorithm);
  if (format === 'jwk' && algorithms[name].generateKey !== undefined) {
    return adopt(readJWK(data, algorithm, extractable, usages), algorithm, extractable, usages);
  }
  if (!type) throw failure('NotSupportedError', `Unable to import ${name} using ${format} format`);
  checkUsages(name, usages, algorithms[name][type]);
  const object = parse(() => {
    if (type === 'secret') return crypto.createSecretKey(data);
    if (format === 'pkcs8') return crypto.createPrivateKey({ key: data, format: 'der', type: format });
    if (format === 'spki') return crypto.createPublicKey({ key: data, format: 'der', type: format });
    if (namedCurve) return native.importPoint(namedCurve, data);
    return crypto.createPublicKey({ key: { kty: 'OKP', crv: name, x: data.toString('base64url') }, format: 'jwk' });
  });
  return adopt(object, algorithm, extractable, usages);
}

// Returns a JWK or a Buffer.
function exportKey(format, { object, type, algorithm, extractable, usages }) {
  const { name } = algorithm;
  if (algorithms[name].generateKey === undefined) throw failure('NotSupportedError', `${name} key export is not supported`);
  if (!extractable) throw failure('InvalidAccessError', 'key is not extractable');
  if (format === 'jwk') {
    const alg = jwkAlgorithm(algorithm, object);
    return { key_ops: usages, ext: true, ...(alg && { alg }), ...object.export({ format }) };
  }
  if (typeIn(format, name) !== type) throw failure('NotSupportedError', `Unable to export ${name} ${type} key using ${format} format`);
  if (type === 'secret') return object.export();
  if (!format.startsWith('raw')) return object.export({ format: 'der', type: format });
  const { x, y } = object.export({ format: 'jwk' });
  return y ? Buffer.concat([Buffer.of(4), Buffer.from(x, 'base64url'), Buffer.from(y, 'base64url')]) : Buffer.from(x, 'base64url');
}

return { adopt, checkCurve, exportKey, generate, importKey, keyLength, operationFailed };
