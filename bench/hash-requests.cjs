// The cryptography of a web request: an id, a signed cookie, an ETag and a cache key.
const crypto = require('node:crypto');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(150_000);
const secret = Buffer.alloc(32, 7);
const body = Buffer.alloc(600, 'body');
let checksum = 0;
for (let i = 0; i < COUNT; i++) {
  checksum += crypto.randomUUID().length + crypto.randomBytes(16).length;
  checksum += crypto
    .createHmac('sha256', secret)
    .update(`session=${i}`)
    .digest('base64url')
    .charCodeAt(0);
  checksum += crypto
    .createHash('sha1')
    .update(body)
    .digest('base64')
    .charCodeAt(i % 20);
  checksum += crypto
    .createHash('md5')
    .update('GET')
    .update(`/items/${i}`)
    .digest('hex')
    .charCodeAt(0);
  checksum += crypto.hash('sha256', `key:${i}`).charCodeAt(0);
}
console.log(checksum);
