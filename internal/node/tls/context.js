// tls.createSecureContext: checks the options and passes them to the native context.
const { tls, Context } = native;
const STANDARD_CIPHERS = tls.DEFAULT_CIPHERS;

const isGiven = (value) => value !== undefined && value !== null;

function checkPem(value, name) {
  if (typeof value === 'string' || ArrayBuffer.isView(value)) return value;
  throw errors.invalidArgType(`options.${name}`, value, 'string', 'Buffer', 'TypedArray', 'DataView');
}

function passphraseOf(entry, options) {
  const passphrase = entry?.passphrase ?? options.passphrase;
  return isGiven(passphrase) ? errors.checkString(passphrase, 'options.passphrase') : '';
}

// The versions that a secureProtocol such as TLSv1_2_method stands for.
function versionsOf({ secureProtocol: method, minVersion, maxVersion }) {
  if (!method) return [minVersion ?? tls.DEFAULT_MIN_VERSION, maxVersion ?? tls.DEFAULT_MAX_VERSION];
  const conflict = minVersion ?? maxVersion;
  if (isGiven(conflict)) {
    throw errors.typeError('ERR_TLS_PROTOCOL_VERSION_CONFLICT', `TLS protocol version "${conflict}" conflicts with secureProtocol "${method}"`);
  }
  const family = /^(.*?)(_server|_client)?_method$/.exec(method)?.[1];
  if (family === 'TLS') return ['TLSv1', 'TLSv1.3'];
  if (family === 'SSLv23') return [tls.DEFAULT_MIN_VERSION, 'TLSv1.2'];
  if (/^TLSv1(_[12])?$/.test(family)) return [family.replace('_', '.'), family.replace('_', '.')];
  throw errors.typeError('ERR_TLS_INVALID_PROTOCOL_METHOD', /^SSLv[23]$/.test(family) ? `${family} methods disabled` : `Unknown method: ${method}`);
}

function addCredentials(context, options) {
  const each = (name, add) => options[name] && [options[name]].flat().forEach(add);
  if (options.ca) context.addCACert('', true);
  each('ca', (ca) => context.addCACert(checkPem(ca, 'ca')));
  each('cert', (cert) => context.setCert(checkPem(cert, 'cert')));
  each('key', (key) => context.setKey(checkPem(Array.isArray(options.key) ? key?.pem ?? key : key, 'key'), passphraseOf(key, options)));
  each('crl', (crl) => context.addCRL(checkPem(crl, 'crl')));
  each('pfx', (pfx) => context.loadPKCS12(pfx.buf ?? pfx, passphraseOf(pfx, options)));
  if (options.allowPartialTrustChain) context.setAllowPartialTrustChain();
}

function addProtocol(context, options) {
  const { ciphers, ecdhCurve = tls.DEFAULT_ECDH_CURVE, ticketKeys, sessionTimeout, secureOptions } = options;
  if (isGiven(ciphers) && errors.checkString(ciphers, 'options.ciphers') && !/[^:]/.test(ciphers)) {
    throw errors.invalidArgValue('options.ciphers', ciphers);
  }
  // Left alone, a server accepts only forward-secret suites.
  if ((ciphers || tls.DEFAULT_CIPHERS) !== STANDARD_CIPHERS) context.setCiphers(ciphers || tls.DEFAULT_CIPHERS);
  const securityLevel = /@SECLEVEL=([0-5])/.exec(ciphers || tls.DEFAULT_CIPHERS)?.[1] ?? 2;
  context.requireKeyBits([0, 1024, 2048, 3072, 7680, 15360][securityLevel]);
  context.setECDHCurve(errors.checkString(ecdhCurve, 'options.ecdhCurve'));
  if (secureOptions) context.setOptions(secureOptions);
  if (isGiven(sessionTimeout)) errors.checkInt(sessionTimeout, 'options.sessionTimeout', 0, 2 ** 31 - 1);
  if (isGiven(ticketKeys)) {
    if (errors.checkBytes(ticketKeys, 'options.ticketKeys').byteLength !== 48) {
      throw errors.invalidArgValue('options.ticketKeys', ticketKeys.byteLength, 'must be exactly 48 bytes');
    }
    context.setTicketKeys(ticketKeys);
  }
  const lacking = ['clientCertEngine', 'privateKeyEngine', 'privateKeyIdentifier', 'sigalgs'].filter((name) => isGiven(options[name]));
  for (const name of lacking) {
    if (typeof options[name] !== 'string') throw errors.invalidArgType(`options.${name}`, options[name], 'string', 'null', 'undefined');
  }
  if (lacking.length > 0) throw errors.unsupported(`The TLS option ${lacking[0]}`);
}

function SecureContext(secureProtocol, secureOptions, minVersion, maxVersion) {
  if (!(this instanceof SecureContext)) return new SecureContext(secureProtocol, secureOptions, minVersion, maxVersion);
  this.context = new Context();
  this.context.setVersions(...versionsOf({ secureProtocol, minVersion, maxVersion }));
}

function createSecureContext(given) {
  const options = given || {};
  const secure = new SecureContext(options.secureProtocol, options.secureOptions, options.minVersion, options.maxVersion);
  addCredentials(secure.context, options);
  addProtocol(secure.context, options);
  return secure;
}

// Stores a list of protocols in its wire form: each name after its length.
function convertALPNProtocols(protocols, out) {
  if (ArrayBuffer.isView(protocols)) {
    out.ALPNProtocols = Buffer.from(new Uint8Array(protocols.buffer, protocols.byteOffset, protocols.byteLength));
  } else if (Array.isArray(protocols)) {
    out.ALPNProtocols = Buffer.concat(protocols.flatMap((protocol, index) => {
      const name = Buffer.from(protocol);
      if (name.length <= 255) return [Buffer.of(name.length), name];
      throw errors.rangeError('ERR_OUT_OF_RANGE',
        `The byte length of the protocol at index ${index} exceeds the maximum length. It must be <= 255. Received ${name.length}`);
    }));
  }
}

return { SecureContext, createSecureContext, convertALPNProtocols };
