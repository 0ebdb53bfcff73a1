// The queues drain three more times in Node's first poll, and not in that of a revived loop.
process.on('uncaughtException', () => {});
const seen = [];
process.on('exit', () => console.log(seen.join(' ')));

function throwInTicks(left) {
  process.nextTick(() => {
    seen.push(`tick${left}`);
    if (left > 0) throwInTicks(left - 1);
    throw new Error('thrown');
  });
}

function scene() {
  setImmediate(() => seen.push('immediate'));
  throwInTicks(2);
}

if (process.argv[2] === 'revived') {
  process.once('beforeExit', scene);
} else {
  const { execFileSync } = require('node:child_process');
  console.log(execFileSync(process.execPath, [__filename, 'revived'], { encoding: 'utf8' }));
  scene();
}
