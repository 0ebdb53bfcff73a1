// `bucle doctor` as its users meet it. doctor-findings.test.mjs has each kind of finding.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { examine, findingsOf, findsTheMarks, marksIn, placeOf, spin } from './support/doctor.mjs';
import { bucle, folderWith, inFolder, programsIn, root, run } from './support/run.mjs';
import { buildApp } from './support/vite.mjs';

const env = { NODE_PATH: path.join(root, 'tests/packages/node_modules') };

const STALL = `function hot() {
  ${spin(150)}
}
function later() {
  setImmediate(() => hot());
}
setTimeout(later, 1);
console.log('from the program');
`;

test('the report gives the line, its callers, who scheduled it and what to do', async (t) => {
  const { stdout, code } = await run(['doctor', 'app.cjs'], inFolder(t, STALL));
  assert.match(stdout, /^from the program\n\nlong-task {2}app.cjs:2 in hot\n.* held the loop for/);
  const chain = `
    called from app.cjs:5
    scheduled by setImmediate at app.cjs:5 in later
    scheduled by setTimeout at app.cjs:7
  Do less here`;
  assert.ok(stdout.includes(chain), stdout);
  assert.match(stdout, /loop delay: median .*, p99 .*\n {2}by phase: main .* check /);
  assert.match(stdout, /\n1 finding\. The program exited with code 0\.\n$/);
  assert.equal(code, 1);
});

test('with --json, standard output is the report alone', async (t) => {
  const report = await examine(['app.cjs'], inFolder(t, STALL));
  assert.equal(report.output, 'from the program\n');
  const [{ stack, chain, ms, thread }] = report.findings;
  assert.deepEqual(stack.map(placeOf), ['app.cjs:2', 'app.cjs:5']);
  assert.deepEqual(
    chain.map(({ api, line }) => [api, line]),
    [
      ['setImmediate', 5],
      ['setTimeout', 7],
    ],
  );
  assert.equal(thread, 'main');
  const [{ delayMs, phasesMs, utilization }] = report.threads;
  assert.ok(ms > 50 && delayMs.max > 50 && phasesMs.check >= delayMs.max, JSON.stringify(report));
  assert.ok(delayMs.p50 <= delayMs.p99 && delayMs.p99 <= delayMs.max);
  assert.ok(utilization > 0 && utilization <= 1);
});

test("without findings, the exit code is the program's", async (t) => {
  const report = await examine(['app.cjs'], inFolder(t, "throw new Error('broken');"));
  assert.deepEqual([report.findings, report.exitCode, report.code], [[], 1, 1]);
  assert.match(report.output, /Error: broken/);
  assert.equal((await run(['doctor', '-e', 'process.exitCode = 7'])).code, 7);
  assert.equal((await run(['doctor'])).code, 2);
});

test("a function's name cannot steer the terminal", async (t) => {
  const source = `({ '\\x1b]0;title\\x07'() { ${spin(150)} } })['\\x1b]0;title\\x07']();`;
  const { stdout } = await run(['doctor', 'app.cjs'], inFolder(t, source));
  assert.ok(stdout.includes('in \\x1b]0;title\\x07\n'), stdout);
});

test('a stack overflow under doctor is still one that the program can catch', async (t) => {
  const source = `const again = (ask) => { ask(() => {}); again(ask); };
    for (const ask of [process.nextTick, setImmediate, queueMicrotask, JSON.stringify]) {
      try { again(ask); } catch (error) { console.log(error.name); }
    }`;
  const report = await examine(['app.cjs'], inFolder(t, source));
  assert.deepEqual([report.output, report.exitCode], ['RangeError\n'.repeat(4), 0]);
});

test('--help has the options and an example', async () => {
  const { stdout } = await run(['doctor', '--help']);
  assert.match(stdout, /--for .*--json .*Example:\n {2}bucle doctor /s);
});

test('Ctrl-C on an express app names the stall in its route', async (t) => {
  const options = inFolder(
    t,
    `const app = require('express')();
    app.get('/quick', (request, response) => response.json({}));
    app.get('/slow', (request, response) => {
      ${spin(150)} // <- long-task
      response.json({});
    });
    app.get('/huge', (request, response) => {
      response.json({ toJSON() { return Array(4e6).fill(0.1 + 0.2); } }); // <- long-task
    });
    const server = app.listen(0, '127.0.0.1', () => console.error(server.address().port));`,
    env,
  );
  const child = spawn(bucle, ['doctor', '--json', '--for', '60s', 'app.cjs'], options);
  t.after(() => child.kill('SIGKILL'));
  const [port] = await once(child.stderr, 'data');
  for (const route of ['quick', 'slow', 'huge', 'quick']) {
    await (await fetch(`http://127.0.0.1:${Number(port)}/${route}`)).bytes();
  }
  child.kill('SIGINT');
  const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'exit')]);
  const report = JSON.parse(output);
  assert.deepEqual(findingsOf(report), marksIn([path.join(options.cwd, 'app.cjs')]));
  const listener = report.handles.find(({ api }) => api === 'net.listen');
  assert.deepEqual([placeOf(listener), report.stopped, code], ['app.cjs:10', true, 1]);
});

test("a stall in a React component is named by its line in the app's TSX", async (t) => {
  const source = folderWith(t);
  fs.cpSync(path.join(root, 'tests/packages/pages/react-rows'), source, { recursive: true });
  fs.symlinkSync(env.NODE_PATH, path.join(source, 'node_modules'));
  const main = path.join(source, 'main.tsx');
  const planted = fs
    .readFileSync(main, 'utf8')
    .replace('20_000', '20')
    .replace(/^ {2}if \(!names\).*/m, `if (!names) ${spin(200)} // <- long-task\n$&`);
  fs.writeFileSync(main, planted);
  const cwd = await buildApp(t, source, { sourcemap: true });
  const report = await examine(['index.html'], { cwd });
  assert.deepEqual([findingsOf(report), report.findings[0]?.file], [marksIn([main]), main]);
});

test('a source map leads to the line that was written', async (t) => {
  // The first line of the bundle is the fourth of its source.
  const map = { version: 3, sources: ['source.js'], names: [], mappings: 'AAGA' };
  const cwd = folderWith(t, {
    'bundle.cjs': `${spin(150)}\n//# sourceMappingURL=bundle.map`,
    'bundle.map': JSON.stringify(map),
    'source.js': '\n\n\nwork(); // <- long-task',
  });
  await findsTheMarks(cwd, ['bundle.cjs']);
});

test('an interval that overlaps is found in virtual time, without the wait', async (t) => {
  const { cwd } = inFolder(
    t,
    `const slow = () => new Promise((resolve) => setTimeout(resolve, 90_000));
    const timer = setInterval(slow, 60_000); // <- overlap
    setTimeout(clearInterval, 3_600_000, timer);`,
  );
  await findsTheMarks(cwd, ['--clock', 'virtual', 'app.cjs']);
});

for (const name of ['express.cjs', 'fastify.cjs', 'socket.io.cjs']) {
  test(`a healthy app has no findings: ${name}`, async () => {
    const report = await examine([name], { cwd: path.join(root, 'tests/packages') });
    assert.deepEqual([report.findings, report.code], [[], 0]);
  });
}

// These stall for a time on the clock, in which a busy machine may give them little CPU.
const NEEDS_A_FREE_CORE = /^long-task-(at-top-level|in-timer)/;

for (const { name, cwd } of programsIn('tests/cases/doctor')) {
  if (NEEDS_A_FREE_CORE.test(name)) continue;
  test(name, async (t) => {
    const folder = folderWith(t, { [name]: fs.readFileSync(path.join(cwd, name)) });
    await findsTheMarks(folder, ['--for', name.startsWith('pool') ? '60s' : '2s', name]);
  });
}
