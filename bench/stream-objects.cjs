// Records through a filter and a mapper into a sink.
const { Readable, Transform, Writable } = require('node:stream');
const { pipeline } = require('node:stream/promises');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(2_000_000);
function* records() {
  for (let id = 0; id < COUNT; id++) yield { id, amount: id % 97 };
}
const stage = (transform) => new Transform({ objectMode: true, transform });
let total = 0;
pipeline(
  Readable.from(records()),
  stage((record, _, done) => done(null, record.amount > 10 ? record : undefined)),
  stage((record, _, done) => done(null, record.amount * 2)),
  new Writable({
    objectMode: true,
    write(amount, _, done) {
      total += amount;
      done();
    },
  }),
).then(() => console.log(total));
