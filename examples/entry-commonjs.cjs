// After a CommonJS script, ticks run before microtasks. Compare entry-module.mjs.
queueMicrotask(() => console.log('microtask'));
process.nextTick(() => console.log('tick'));
console.log('script');
