// doctor.mjs [ROUNDS]: what `bucle doctor` costs each server in bench/servers, as the server's CPU
// time for a request. wrk loads plain and watched copies at the same time, on loopback, so that
// whatever else the machine does falls on all of them. A second plain copy shows the noise.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { bucle, programsIn } from '../../tests/support/run.mjs';
import { median } from '../support/median.mjs';

const rounds = Number(process.argv[2] ?? 11);

/** Of all of its threads, so the sampler counts. */
function cpuMicroseconds(pid) {
  const threads = fs.globSync(`/proc/${pid}/task/*/schedstat`);
  return threads.reduce((sum, file) => sum + parseInt(fs.readFileSync(file, 'utf8'), 10), 0) / 1000;
}

async function start(args, cwd) {
  const server = spawn(bucle, args, { cwd, stdio: ['ignore', 'pipe', 'inherit'] });
  const [port] = await once(server.stdout, 'data');
  return { server, url: `http://127.0.0.1:${Number(port)}/items/7`, costs: [] };
}

async function costOfRequest({ server, url }, seconds) {
  const before = cpuMicroseconds(server.pid);
  const { stdout: report } = await promisify(execFile)('wrk', [
    '-t1',
    '-c64',
    `-d${seconds}s`,
    url,
  ]);
  if (report.includes('Non-2xx')) throw new Error(`some requests failed:\n${report}`);
  return (cpuMicroseconds(server.pid) - before) / Number(/(\d+) requests in/.exec(report)[1]);
}

console.log('| Server | Plain, µs | Doctor adds | A second plain run adds |');
console.log('| --- | --- | --- | --- |');
for (const { name, cwd } of programsIn('bench/servers')) {
  const runs = await Promise.all([[], ['doctor'], []].map((mode) => start([...mode, name], cwd)));
  try {
    await Promise.all(runs.map((run) => costOfRequest(run, 5)));
    for (let round = 0; round < rounds; round++) {
      await Promise.all(runs.map(async (run) => run.costs.push(await costOfRequest(run, 1))));
    }
  } finally {
    for (const { server } of runs) server.kill('SIGKILL');
  }
  const [plain, ...others] = runs.map(({ costs }) => costs);
  const added = others.map((costs) => median(costs.map((cost, round) => cost / plain[round])) - 1);
  const percents = added.map((share) => `${(100 * share).toFixed(0)}%`);
  console.log(`| ${[name, median(plain).toFixed(1), ...percents].join(' | ')} |`);
}
