// jose on WebCrypto: signed and encrypted tokens, and keys as PEM and JWK.
import * as jose from 'jose';

for (const alg of ['ES256', 'EdDSA', 'PS256']) {
  const { privateKey, publicKey } = await jose.generateKeyPair(alg, { extractable: true });
  const signer = await jose.importPKCS8(await jose.exportPKCS8(privateKey), alg);
  const keys = jose.createLocalJWKSet({ keys: [await jose.exportJWK(publicKey)] });

  const token = await new jose.SignJWT({ role: 'reader' }).setProtectedHeader({ alg }).sign(signer);
  console.log(alg, (await jose.jwtVerify(token, keys)).payload);

  const altered = token.replace(/\..*\./, `.${jose.base64url.encode('{"role":"owner"}')}.`);
  await jose.jwtVerify(altered, keys).catch((error) => console.log(error.code));
}

const alg = 'ECDH-ES+A256KW';
const { privateKey, publicKey } = await jose.generateKeyPair(alg);
const sealed = await new jose.EncryptJWT({ pin: 1234 }).setProtectedHeader({ alg, enc: 'A256GCM' }).encrypt(publicKey);
console.log((await jose.jwtDecrypt(sealed, privateKey)).payload);
