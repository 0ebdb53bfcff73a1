import './load-module-cycle-and-microtasks.a.js';
console.log('b');
queueMicrotask(() => console.log('microtask of b'));
