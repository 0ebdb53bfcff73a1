const { subtle } = crypto;
const data = new TextEncoder().encode('sixteen bytes ok');
const hex = (buffer) => new Uint8Array(buffer).toHex();
const refusal = (promise) =>
  promise.then(
    () => 'accepted',
    (error) => error.name,
  );

async function main() {
  console.log(hex(await subtle.digest('sha-256', data)), await refusal(subtle.digest('MD5', data)));

  const base = await subtle.importKey('raw', data, 'PBKDF2', false, ['deriveKey']);
  const stretch = { name: 'PBKDF2', salt: data, iterations: 5, hash: 'SHA-256' };
  for (const mode of [
    { name: 'AES-GCM', iv: data, additionalData: data },
    { name: 'AES-CBC', iv: data },
    { name: 'AES-CTR', counter: data, length: 64 },
  ]) {
    const key = await subtle.deriveKey(stretch, base, { name: mode.name, length: 128 }, true, [
      'encrypt',
      'decrypt',
    ]);
    const sealed = await subtle.encrypt(mode, key, data);
    const { k, alg } = await subtle.exportKey('jwk', key);
    console.log(key, k, alg, hex(sealed), hex(await subtle.decrypt(mode, key, sealed)));
    console.log(
      await refusal(subtle.decrypt(mode, key, sealed.slice(1))),
      await refusal(subtle.sign('HMAC', key, data)),
    );
  }

  const counting = await subtle.importKey('raw', data, 'AES-CTR', false, ['encrypt']);
  const fromLastCount = (length, size) =>
    subtle.encrypt(
      { name: 'AES-CTR', counter: new Uint8Array(16).fill(255), length },
      counting,
      new Uint8Array(size),
    );
  for (const length of [1, 12, 128]) console.log(length, hex(await fromLastCount(length, 32)));
  console.log(await refusal(fromLastCount(1, 33)));

  const mac = await subtle.importKey('raw', data, { name: 'HMAC', hash: 'SHA-1' }, false, ['sign']);
  console.log(
    hex(await subtle.sign('HMAC', mac, data)),
    await refusal(subtle.exportKey('raw', mac)),
  );

  const rsa = { modulusLength: 1024, publicExponent: Uint8Array.of(1, 0, 1), hash: 'SHA-256' };
  for (const scheme of [
    { name: 'RSA-PSS', saltLength: 8, ...rsa },
    { name: 'ECDSA', namedCurve: 'P-256', hash: 'SHA-256' },
    { name: 'Ed25519' },
  ]) {
    const pair = await subtle.generateKey(scheme, true, ['sign', 'verify']);
    const signature = await subtle.sign(scheme, pair.privateKey, data);
    for (const format of ['jwk', 'spki']) {
      const key = await subtle.importKey(
        format,
        await subtle.exportKey(format, pair.publicKey),
        scheme,
        true,
        ['verify'],
      );
      console.log(
        signature.byteLength,
        await subtle.verify(scheme, key, signature, data),
        await subtle.verify(scheme, key, signature, data.slice(1)),
      );
    }
  }

  const curve = { name: 'ECDH', namedCurve: 'P-384' };
  const [a, b] = await Promise.all(
    [1, 2].map(() => subtle.generateKey(curve, false, ['deriveBits'])),
  );
  const agree = async (own, peer) =>
    hex(await subtle.deriveBits({ ...curve, public: peer.publicKey }, own.privateKey, 128));
  console.log((await agree(a, b)) === (await agree(b, a)));
}

main();
