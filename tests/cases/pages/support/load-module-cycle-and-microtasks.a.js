import './load-module-cycle-and-microtasks.b.js';
console.log('a');
