// An ES module runs inside a microtask, so that queue is emptied first. Compare entry-commonjs.cjs.
queueMicrotask(() => console.log('microtask'));
process.nextTick(() => console.log('tick'));
console.log('script');
