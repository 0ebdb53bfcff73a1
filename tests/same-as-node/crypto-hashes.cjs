const crypto = require('node:crypto');
const { Transform } = require('node:stream');

function attempt(action) {
  try {
    console.log(action());
  } catch (error) {
    console.log(error.name, error.code, error.message);
  }
}

const long = 'ü'.repeat(3000);
const bytes = Buffer.alloc(100, 'abc');
// Short input is held back and long input is not, so each mixture takes another path.
const mixtures = [
  [],
  ['a'],
  ['a', 'b'],
  [long],
  ['a', long, 'b'],
  [bytes],
  [bytes.subarray(0, 8), 'a'],
  ['a', bytes.subarray(0, 8)],
  ['\ud83d', '\ude00'],
  [new Uint16Array([1, 2])],
  [new DataView(new ArrayBuffer(3))],
];
for (const parts of mixtures) {
  const sums = [
    crypto.createHash('sha256'),
    crypto.createHmac('sha1', 'key'),
    crypto.createHmac('md5', ''),
  ];
  console.log(
    sums.map((sum) => parts.reduce((to, part) => to.update(part), sum).digest('hex')).join(),
  );
}

const changing = Buffer.from('before');
const sums = [crypto.createHash('md5').update(changing), crypto.createHmac('md5', changing)];
changing.fill(0);
console.log(sums.map((sum) => sum.digest('base64url')));

const started = crypto.createHash('RSA-SHA1').update(long);
console.log(started.copy().update('x').digest(), started.digest(), started instanceof Transform);
attempt(() => started.digest());
attempt(() =>
  crypto.createHash('shake256', { outputLength: 5 }).update('6162', 'hex').digest('hex'),
);
attempt(() => crypto.createHash('nothing'));
attempt(() => crypto.createHmac('nothing', 'key'));
attempt(() => crypto.hash('sha512', bytes, 'base64'));
attempt(() => crypto.hash('sha1', 5));
attempt(() => crypto.createHash('sha1').end('streamed').read());
attempt(() => crypto.pbkdf2Sync('', 'salt', 3, 20, 'sha256'));
attempt(() => crypto.scryptSync('secret', '', 16, { N: 16 }));
attempt(() => crypto.hkdfSync('sha256', 'key', '', 'info', 8));
attempt(() => crypto.timingSafeEqual(bytes, Buffer.from(bytes)));
attempt(() => crypto.timingSafeEqual(bytes, Buffer.alloc(100)));
attempt(() => crypto.timingSafeEqual(bytes, changing));

const uuids = new Set(Array.from({ length: 1000 }, () => crypto.randomUUID()));
console.log(
  uuids.size,
  [...uuids].every((id) =>
    /^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/.test(id),
  ),
);
console.log([...new Set(Array.from({ length: 1000 }, () => crypto.randomInt(-1, 3)))].sort());
const filled = crypto.randomFillSync(new Uint32Array(12), 4, 4);
console.log([0, 4, 8].map((start) => filled.subarray(start, start + 4).some(Boolean)));
attempt(() => crypto.randomBytes(-1));
attempt(() => crypto.getRandomValues(new Float32Array(1)));

// A job works on what the buffer held when it was asked for.
const password = new Uint8Array(new ArrayBuffer(8)).fill(7);
crypto.pbkdf2(password, 'salt', 10, 8, 'sha1', (error, key) => console.log(error, key));
password.buffer.transfer();
