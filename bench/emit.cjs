// A message bus: short-lived sessions subscribe, hear a few messages and leave.
const { EventEmitter } = require('node:events');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(400_000);
const bus = new EventEmitter().setMaxListeners(0);
let sum = 0;
for (let i = 0; i < 3; i++) bus.on('tick', (value, weight) => (sum = (sum + value * weight) | 0));

for (let id = 0; id < COUNT; id++) {
  const session = new EventEmitter();
  const forward = (value) => session.emit('message', value);
  session.on('message', (value) => (sum ^= value));
  session.once('close', () => bus.off('tick', forward));
  bus.on('tick', forward);
  for (let i = 0; i < 10; i++) bus.emit('tick', id, i);
  session.emit('close');
}
console.log(sum);
