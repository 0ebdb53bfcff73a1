// Encrypted session tokens, sealed and opened with AES-GCM.
const crypto = require('node:crypto');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(50_000);
const key = Buffer.alloc(32, 7);
let checksum = 0;
for (let i = 0; i < COUNT; i++) {
  const iv = crypto.randomBytes(12);
  const cipher = crypto.createCipheriv('aes-256-gcm', key, iv);
  const sealed = Buffer.concat([cipher.update(JSON.stringify({ user: i })), cipher.final()]);
  const decipher = crypto.createDecipheriv('aes-256-gcm', key, iv).setAuthTag(cipher.getAuthTag());
  checksum += JSON.parse(decipher.update(sealed, undefined, 'utf8') + decipher.final('utf8')).user;
}
console.log(checksum);
