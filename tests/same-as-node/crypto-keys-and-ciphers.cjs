const crypto = require('node:crypto');

function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code);
  }
}

const message = Buffer.from('A message of more than one block.');
for (const name of [
  'aes-128-cbc',
  'aes-256-ctr',
  'aes-192-gcm',
  'aes-128-ccm',
  'aes-128-ocb',
  'chacha20-poly1305',
]) {
  const info = crypto.getCipherInfo(name);
  const isAead = !/cbc|ctr/.test(name);
  const args = [
    name,
    Buffer.alloc(info.keyLength, 1),
    Buffer.alloc(info.ivLength, 2),
    isAead ? { authTagLength: 16 } : {},
  ];
  const associated = ['header', { plaintextLength: message.length }];
  const cipher = crypto.createCipheriv(...args);
  if (isAead) cipher.setAAD(...associated);
  const sealed = cipher.update(message, undefined, 'base64') + cipher.final('base64');
  console.log(info, sealed);
  const open = (text) => {
    const decipher = crypto.createDecipheriv(...args);
    if (isAead) decipher.setAuthTag(cipher.getAuthTag()).setAAD(...associated);
    return decipher.update(text, 'base64', 'utf8') + decipher.final('utf8');
  };
  attempt(() => open(sealed));
  if (isAead) attempt(() => open(`AAAA${sealed.slice(4)}`));
}
attempt(() => crypto.createCipheriv('aes-128-cbc', Buffer.alloc(3), Buffer.alloc(16)));
attempt(() =>
  crypto
    .createDecipheriv('aes-128-gcm', Buffer.alloc(16), Buffer.alloc(12))
    .setAuthTag(Buffer.alloc(4)),
);
attempt(() => crypto.createDecipheriv('aes-128-ecb', Buffer.alloc(16), null).final());

const types = [
  ['rsa', { modulusLength: 1024 }, 'sha256'],
  ['rsa-pss', { modulusLength: 1024, hashAlgorithm: 'sha256' }, 'sha256'],
  ['ec', { namedCurve: 'P-521' }, 'sha512'],
  ['ed25519', {}, null],
];
for (const [type, options, digest] of types) {
  const { publicKey, privateKey } = crypto.generateKeyPairSync(type, options);
  console.log(publicKey.asymmetricKeyType, privateKey.asymmetricKeyDetails);
  const secret = { type: 'pkcs8', cipher: 'aes-128-cbc', passphrase: 'open' };
  for (const encoding of [
    { ...secret, format: 'pem' },
    { ...secret, format: 'der' },
    { format: 'jwk' },
  ]) {
    attempt(() =>
      crypto.createPrivateKey({ ...encoding, key: privateKey.export(encoding) }).equals(privateKey),
    );
  }
  const key = publicKey.export({ type: 'spki', format: 'pem' });
  for (const dsaEncoding of ['der', 'ieee-p1363']) {
    const signature = crypto.sign(digest, message, { key: privateKey, dsaEncoding });
    console.log(
      [message, message.subarray(1)].map((data) =>
        crypto.verify(digest, data, { key, dsaEncoding }, signature),
      ),
    );
    if (digest)
      console.log(
        crypto.createVerify(digest).update(message).verify({ key, dsaEncoding }, signature),
      );
  }
  if (type === 'rsa')
    console.log(`${crypto.privateDecrypt(privateKey, crypto.publicEncrypt(key, message))}`);
}
attempt(() => crypto.createPrivateKey('not a key'));

const [alice, bob] = ['a', 'b'].map((digit) =>
  crypto.createECDH('prime256v1').setPrivateKey(digit.repeat(40), 'hex'),
);
console.log(
  alice.getPublicKey('hex', 'compressed'),
  alice.computeSecret(bob.getPublicKey(), null, 'hex'),
);
attempt(() => alice.computeSecret(Buffer.alloc(65, 4)));
const groups = [crypto.getDiffieHellman('modp14'), crypto.getDiffieHellman('modp14')];
const [first, second] = groups.map((group) => group.generateKeys());
console.log(groups[0].computeSecret(second).equals(groups[1].computeSecret(first)));
console.log(crypto.checkPrimeSync(2n ** 61n - 1n), crypto.checkPrimeSync(2n ** 62n - 1n));
