// Ten thousand idle timeouts, each started again whenever its connection is active.
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(10_000_000);
const timeouts = Array.from({ length: 10_000 }, () => setTimeout(console.log, 30_000, 'idle'));
for (let i = 0; i < COUNT; i++) timeouts[i % timeouts.length].refresh();
timeouts.forEach(clearTimeout);
console.log('done');
