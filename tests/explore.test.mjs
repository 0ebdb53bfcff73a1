// `bucle explore` and `bucle replay` as their users meet them.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { generate, NODE } from './differential/generate.mjs';
import { explore, failuresOf, findsNoRace, findsRace, replays } from './support/explore.mjs';
import { bucle, folderWith, inFolder, root, run } from './support/run.mjs';

const RACE = `const fs = require('node:fs');
let size;
fs.stat(__filename, (error, stats) => { size = stats.size; });
setTimeout(() => { if (size === undefined) throw new Error('no size yet'); }, 20);
`;

test('a failure is shrunk to one delay and said with its lines', async (t) => {
  const options = inFolder(t, RACE);
  const failure = await findsRace(['app.cjs'], 100, options);
  assert.equal(failure.error, 'no size yet');
  assert.equal(failure.delays, 1);
  assert.match(
    failure.explanation,
    /^fails if the stat at app.cjs:3 .* after the setTimeout at app.cjs:4/,
  );
  const { stdout } = await run(['explore', 'app.cjs'], options);
  assert.ok(stdout.includes(`bucle replay ${failure.replay} app.cjs\n`), stdout);
  assert.match(stdout, /Every order was tried/);
});

test('a deadlock fails, and names the await', async (t) => {
  const cwd = folderWith(t, {
    'app.mjs': `import { EventEmitter, once } from 'node:events';
      import fs from 'node:fs';
      const job = new EventEmitter();
      setTimeout(() => job.emit('done'), 20);
      async function save() {
        await fs.promises.stat('.');
        await once(job, 'done');
      }
      await save();`,
  });
  const failure = await findsRace(['app.mjs'], 100, { cwd });
  assert.deepEqual([failure.exitCode, failure.awaits], [13, ['save at app.mjs:7']]);
  const { stderr } = await run(['replay', failure.replay, 'app.mjs'], { cwd });
  assert.match(stderr, /still awaiting: save at app.mjs:7/);
});

test('a timer overtakes an operation only within the latency', async (t) => {
  const options = inFolder(t, RACE.replace('20)', '150)'));
  await findsNoRace(['app.cjs'], 100, options);
  const report = await explore(['--latency', '150ms', 'app.cjs'], options);
  await replays(failuresOf(report)[0], ['app.cjs'], options);
});

// Users keep tokens, so this one must replay in every release.
const STORED_TOKEN = 'v1,fs.stat:c1@3:zctw';

test('a stored token outlives edits elsewhere and other line endings', async (t) => {
  const edited = `\ufeff// A new first line.\n\n${RACE}`.replaceAll('\n', '\r\n');
  const { code, stderr } = await run(['replay', STORED_TOKEN, 'app.cjs'], inFolder(t, edited));
  assert.equal(code, 1);
  assert.match(stderr, /no size yet/);
});

test('a token that no longer fits names the missing operation', async (t) => {
  const options = inFolder(t, RACE.replace('fs.stat', 'fs.lstat'));
  const { code, stderr } = await run(['replay', STORED_TOKEN, 'app.cjs'], options);
  assert.equal(code, 2);
  assert.match(stderr, /It needs the stat at what was line 3/);
});

test('each outcome of generated programs replays from its token', async (t) => {
  let reordered = 0;
  for (let seed = 0; seed < 24; seed++) {
    const cwd = folderWith(t, { 'app.cjs': generate(seed, NODE) });
    const { outcomes } = await explore(['--runs', '30', 'app.cjs'], { cwd });
    for (const outcome of outcomes.slice(-4)) await replays(outcome, ['app.cjs'], { cwd });
    reordered += outcomes.length - 1;
  }
  assert.ok(reordered >= 7, `only ${reordered} other orders`);
});

test('the seed fixes the date, ports and random numbers', async (t) => {
  const options = inFolder(
    t,
    `const server = require('node:net').createServer().listen(0, '127.0.0.1', () => {
      const values = [Date.now(), server.address().port, Math.random(), crypto.randomUUID()];
      console.log(values.join('\\n'));
      server.close();
    });`,
  );
  const first = await explore(['app.cjs'], options);
  const second = await explore(['--seed', '2', 'app.cjs'], options);
  assert.equal(first.outcomes.length, 1);
  await replays(first.outcomes[0], ['app.cjs'], options);
  await replays(second.outcomes[0], ['app.cjs'], options);
  const values = [first, second].flatMap((report) => report.outcomes[0].stdout.trim().split('\n'));
  assert.equal(new Set(values).size, 8);
});

test('the result does not depend on the number of jobs', async () => {
  const file = path.join(root, 'tests/cases/races/transfer-deadlock.buggy.cjs');
  const outcomes = async (jobs) => (await explore(['--runs', '60', '--jobs', jobs, file])).outcomes;
  assert.deepEqual(await outcomes('1'), await outcomes('3'));
});

test('shards together find what one search finds, each in fewer runs', async () => {
  const file = path.join(root, 'tests/cases/orders/io-timer-against-file-callback.cjs');
  const whole = await explore([file]);
  const shards = [await explore(['--shard', '1/2', file]), await explore(['--shard', '2/2', file])];
  const printed = (reports) =>
    new Set(reports.flatMap((each) => each.outcomes.map((o) => o.stdout)));
  assert.deepEqual(printed(shards), printed([whole]));
  assert.ok(shards.every((shard) => shard.complete && shard.runs < whole.runs));
});

test('a write outside the temporary folder stops the search before it happens', async (t) => {
  const options = inFolder(t, "\nrequire('node:fs').appendFile('log.txt', 'x', () => {});");
  const refused = await explore(['app.cjs'], options);
  assert.equal(refused.code, 2);
  assert.match(refused.stderr, /app.cjs:2 writes to log.txt.*--allow-outside/);
  assert.deepEqual(fs.readdirSync(options.cwd), ['app.cjs']);
  const allowed = await explore(['--allow-outside', '--runs', '3', 'app.cjs'], options);
  assert.equal(fs.readFileSync(path.join(options.cwd, 'log.txt'), 'utf8').length, allowed.runs);
});

test('a path in the temporary folder is the same for every job and for a replay', async (t) => {
  const cwd = folderWith(t, {
    'app.cjs': `const fs = require('fs');
      const file = require('os').tmpdir() + '/lock';
      fs.writeFileSync(file, '', { flag: 'wx' });
      console.log(file);
      fs.unlink(file, () => {});
      setTimeout(() => fs.writeFileSync(file, '', { flag: 'wx' }), 20);`,
  });
  await findsRace(['app.cjs'], 40, { cwd });
  const { outcomes } = await explore(['--runs', '40', '--jobs', '3', 'app.cjs'], { cwd });
  assert.equal(new Set(outcomes.map((outcome) => outcome.stdout)).size, 1);
});

test('a link from the temporary folder is no way round that', async (t) => {
  const options = inFolder(
    t,
    `const fs = require('node:fs');
    const link = require('node:os').tmpdir() + '/link';
    fs.symlinkSync(__dirname + '/new.txt', link);
    fs.writeFileSync(link, 'x');`,
  );
  assert.equal((await explore(['app.cjs'], options)).code, 2);
  assert.deepEqual(fs.readdirSync(options.cwd), ['app.cjs']);
});

test("a connection to another program's server stops the search before it happens", async (t) => {
  let connections = 0;
  const server = net.createServer((socket) => socket.end(String(++connections)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  t.after(() => server.close());
  const { port } = server.address();
  const options = inFolder(
    t,
    `require('node:net').connect(${port}, '127.0.0.1').pipe(process.stdout);`,
  );
  const refused = await explore(['app.cjs'], options);
  assert.ok(refused.stderr.includes(`app.cjs:1 connects to 127.0.0.1:${port}`), refused.stderr);
  const allowed = await explore(['--allow-outside', '--runs', '1', 'app.cjs'], options);
  assert.equal(allowed.outcomes[0].stdout, '1');
});

test('sockets between parts of the program are not real', async (t) => {
  const options = inFolder(
    t,
    `const fs = require('node:fs');
    const sockets = () => fs.readdirSync('/proc/self/fd').filter((fd) =>
      fs.statSync('/proc/self/fd/' + fd, { throwIfNoEntry: false })?.isSocket()).length;
    const before = sockets();
    const server = require('node:http').createServer((request, response) => response.end());
    server.listen(0, '127.0.0.1', async () => {
      const { status } = await fetch('http://127.0.0.1:' + server.address().port);
      console.log(status, sockets() - before);
      server.close();
    });`,
  );
  const { outcomes } = await explore(['--runs', '10', 'app.cjs'], options);
  assert.deepEqual(
    outcomes.map((outcome) => outcome.stdout),
    ['200 0\n'],
  );
});

test('a program that would wait for ever fails', async (t) => {
  const options = inFolder(t, "require('node:http').createServer().listen(0, '127.0.0.1');");
  const [failure] = failuresOf(await explore(['--runs', '2', 'app.cjs'], options));
  assert.match(failure.error, /wait for ever.*TCPServerWrap/);
  await replays(failure, ['app.cjs'], options);
  await findsNoRace(['--for', '1s', 'app.cjs'], 2, options);
});

test('a program that retries until it is in time ends in every run', async (t) => {
  const cwd = folderWith(t, {
    'app.mjs': `import { stat } from 'node:fs/promises';
      import { setTimeout as sleep } from 'node:timers/promises';
      const attempt = async () => { for (let i = 0; i < 8; i++) await stat('.'); return true; };
      while (!(await Promise.race([attempt(), sleep(50)])));`,
  });
  await findsNoRace(['app.mjs'], 150, { cwd });
});

test('a failure that does not repeat is said to depend on the outside', async (t) => {
  const report = await explore(
    ['--runs', '1', 'app.cjs'],
    inFolder(t, 'console.log(process.pid); process.exit(1);'),
  );
  assert.match(report.outcomes[0].outsideInfluence, /process.pid/);
});

test('Ctrl-C reports what the search has so far', async (t) => {
  const { cwd } = inFolder(
    t,
    `const fs = require('node:fs');
    for (let i = 0; i < 20; i++) fs.stat('.', () => {});
    fs.appendFileSync('runs', 'x');`,
  );
  const args = ['explore', '--json', '--allow-outside', '--runs', '1000000', 'app.cjs'];
  const child = spawn(bucle, args, { cwd });
  const output = text(child.stdout);
  const runsSoFar = () => fs.statSync(path.join(cwd, 'runs'), { throwIfNoEntry: false })?.size;
  await t.waitFor(() => assert.ok(runsSoFar() > 3), { timeout: 60_000 });
  child.kill('SIGINT');
  const report = JSON.parse(await output);
  assert.ok(report.interrupted && !report.complete && report.outcomes[0].count >= 3);
});

const packages = { cwd: path.join(root, 'tests/packages') };
const fixed = { ...packages, env: { FIXED: '1' } };

test('finds a race in an express app with a real client', async () => {
  const failure = await findsRace(['races/express-stock.cjs'], 40, packages);
  assert.equal(failure.error, 'the last item was sold twice');
  await findsNoRace(['races/express-stock.cjs'], 40, fixed);
});

test('finds a race in a mocha suite as it is', async () => {
  const args = ['node_modules/mocha/bin/mocha.js', 'races/mocha-suite.cjs'];
  assert.match((await findsRace(args, 30, packages)).stdout, /not loaded yet/);
  await findsNoRace(args, 30, fixed);
});
