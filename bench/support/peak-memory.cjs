// Loaded before a benchmark, to report the most memory that its process held.
const fs = require('node:fs');

process.on('exit', () => {
  const [, peak] = /VmHWM:\s*(\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'));
  fs.writeSync(2, `peak kB: ${peak}\n`);
});
