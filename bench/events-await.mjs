// Events consumed with `once` and `for await`, and dispatched through an EventTarget.
import { EventEmitter, on, once } from 'node:events';
import { scaled } from './support/scale.cjs';

const COUNT = scaled(200_000);
const source = new EventEmitter();
let sum = 0;
for (let i = 0; i < COUNT; i++) {
  process.nextTick(() => source.emit('ready', i));
  sum += (await once(source, 'ready'))[0];
}
setImmediate(() => {
  for (let i = 0; i < COUNT; i++) source.emit('row', i);
  source.emit('end');
});
for await (const [row] of on(source, 'row', { close: ['end'] })) sum += row;
const target = new EventTarget();
target.addEventListener('change', (event) => {
  sum += event.detail;
});
for (let i = 0; i < COUNT; i++) target.dispatchEvent(new CustomEvent('change', { detail: i }));
console.log(sum);
