// Frames messages as a binary protocol does, parses them again, and encodes some as text.
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(2000);
let checksum = 0;
for (let round = 0; round < COUNT; round++) {
  const frames = [];
  for (let id = 0; id < 100; id++) {
    const name = id % 10 === 0 ? 'señal €' : 'signal';
    const body = Buffer.from(`${name}:${id}:${'x'.repeat(id)}`);
    const head = Buffer.allocUnsafe(12);
    head.writeUInt32BE(body.length, 0);
    head.writeDoubleLE(id / 2, 4);
    frames.push(head, body);
  }
  const wire = Buffer.from(Buffer.concat(frames).toString('base64'), 'base64');
  for (let at = 0; at < wire.length; ) {
    const body = wire.subarray(at + 12, at + 12 + wire.readUInt32BE(at));
    checksum += wire.readDoubleLE(at + 4) + body.indexOf(':') + body.toString().length;
    checksum += body.toString('hex', 0, 8).length;
    at += 12 + body.length;
  }
}
console.log(checksum);
