// Starting children, collecting their output, and each way in which that can fail.
const { exec, execFile, execFileSync, spawn, spawnSync } = require('node:child_process');
const { once } = require('node:events');
const { promisify } = require('node:util');

const outcome = (promise) =>
  promise.then(
    ({ stdout, stderr }) => ({ stdout, stderr }),
    ({ message, code, signal, killed, stdout }) => ({ message, code, signal, killed, stdout }),
  );

function blocking(...args) {
  const { error, status, signal, output } = spawnSync(...args);
  console.log(
    error?.message,
    status,
    signal,
    output?.map((each) => each?.length),
  );
}

async function main() {
  const hostile = ['$(echo no)', '; echo no', "it's", '', '*'];
  console.log(execFileSync('printf', ['[%s]', ...hostile], { encoding: 'utf8' }));
  blocking('cat', { input: Buffer.alloc(3_000_000), maxBuffer: Number.POSITIVE_INFINITY });
  blocking('sh', ['-c', 'echo a >&3; echo bc >&2; exit 4'], {
    stdio: ['ignore', 'ignore', 'pipe', 'pipe'],
  });
  blocking('sleep', ['60'], { timeout: 20, killSignal: 'SIGKILL' });
  blocking('no-such-program');
  console.log(spawnSync('yes', { maxBuffer: 1000 }).error.code);

  const run = promisify(exec);
  console.log(await outcome(run('echo "$A" "$PWD"; echo oops >&2', { env: { A: 'ñ' }, cwd: '/' })));
  console.log(await outcome(run('echo half; echo why >&2; exit 2')));
  console.log(await outcome(run('exec sleep 60', { timeout: 20 })));
  console.log(await outcome(promisify(execFile)('yes', { maxBuffer: 6 })));
  console.log(await outcome(promisify(execFile)('no-such-program')));
  console.log(await outcome(run('exec sleep 60', { signal: AbortSignal.abort() })));

  const source = spawn('seq', ['50000']);
  const counter = spawn('wc', ['-l'], { stdio: [source.stdout, 'pipe', 'inherit'] });
  console.log(String(await counter.stdout.toArray()).trim());

  const sleeper = spawn('sleep', ['60']);
  console.log(sleeper.kill('SIGHUP'), await once(sleeper, 'close'), sleeper.kill());
  for (const args of [
    ['a\0b'],
    ['a', ['\0']],
    ['a', { env: { A: '\0' } }],
    ['a', { stdio: 'x' }],
  ]) {
    try {
      spawn(...args);
    } catch (error) {
      console.log(error.message);
    }
  }
}

main();
