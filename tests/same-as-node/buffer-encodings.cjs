// Every encoding, both ways and in chunks, on well-formed and malformed bytes.
const { isUtf8, isAscii, transcode } = require('node:buffer');
const { StringDecoder } = require('node:string_decoder');

let seed = 1;
function random(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}
const digest = (text) => [...text].reduce((sum, each) => (sum * 31 + each.codePointAt(0)) % 1e9, 0);
const PIECES = [
  '61',
  '7f',
  'c3a9',
  'e282ac',
  'f09f9880',
  'efbbbf',
  'eda080',
  'c0af',
  'f490',
  'e2',
  '80',
];
const samples = Array.from({ length: 300 }, (_, index) => {
  const kinds = [2, 6, PIECES.length][index % 3];
  return Buffer.from(Array.from({ length: index }, () => PIECES[random(kinds)]).join(''), 'hex');
});
const report = (label, convert) => console.log(label, digest(samples.map(convert).join('|')));

function inChunks(bytes, write) {
  let text = '';
  for (let at = 0; at < bytes.length; at += 5) text += write(bytes.subarray(at, at + 5));
  return text;
}

report('validity', (bytes) => [isUtf8(bytes), isAscii(bytes), isUtf8(bytes.subarray(0, -1))]);
for (const encoding of ['utf8', 'utf16le', 'latin1', 'ascii', 'hex', 'base64', 'base64url']) {
  report(`${encoding} read`, (bytes) => bytes.toString(encoding, 1));
  report(`${encoding} write`, (bytes) => Buffer.from(bytes.toString(encoding), encoding).join());
  report(`${encoding} chunks`, (bytes) => {
    const decoder = new StringDecoder(encoding);
    return inChunks(bytes, (chunk) => decoder.write(chunk)) + decoder.end();
  });
}
for (const label of ['utf-8', 'utf-16be', 'latin1', 'koi8-r', 'iso-8859-16', 'x-user-defined']) {
  report(`TextDecoder ${label}`, (bytes) => {
    const decoder = new TextDecoder(label);
    return inChunks(bytes, (chunk) => decoder.decode(chunk, { stream: true })) + decoder.decode();
  });
}
report('search', (bytes) =>
  ['é€', 'aaa', 0x80].map((x) => [bytes.indexOf(x, 3), bytes.lastIndexOf(x, -9)]),
);
console.log(
  new TextDecoder('iso-8859-16').decode(Uint8Array.from({ length: 96 }, (_, at) => at + 160)),
);
console.log(new TextDecoder('sjis').decode(Uint8Array.of(0x93, 0xfa, 0x96, 0x7b)));
console.log(Buffer.from('Y W*J-_j=YQ', 'base64'), Buffer.from('abz1', 'hex'), atob(btoa('\xff!')));
console.log(transcode(Buffer.from('é€'), 'utf8', 'latin1'), new TextEncoder().encode('\ud800é'));
console.log(new TextEncoder().encodeInto('a€😀', new Uint8Array(6)));
// Runs of ASCII are copied in blocks, so each kind of character is tried at each place in one.
const written = require('node:crypto').createHash('sha1');
for (const odd of ['\x7f', 'é', '€', '😀', '\ud83d', '\ude00\ud83d']) {
  for (let at = 0; at < 70; at++) {
    const text = `${'a'.repeat(at)}${odd}${'b'.repeat(at % 2 === 0 ? 40 : 0)}`;
    written.update(Buffer.from(text));
    for (const size of [at, at + 1, at + 2, at + 3, at + 4, at + 37]) {
      const room = Buffer.alloc(size);
      written.update(`${room.write(text)} ${room.toString('hex')}`);
      // Node stops early here in a Latin-1 string, though the character would fit.
      if (odd !== 'é') written.update(JSON.stringify(new TextEncoder().encodeInto(text, room)));
    }
  }
}
console.log(written.digest('hex'));
