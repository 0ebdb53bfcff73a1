// doctor.mjs [ROUNDS]: what `bucle doctor` costs each server in bench/servers, as the server's CPU
// time for a request. wrk loads a plain and a watched server at the same time, on loopback, so that
// whatever else the machine does falls on both.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { promisify } from 'node:util';
import { bucle, programsIn } from '../../tests/support/run.mjs';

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

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

console.log('| Server | Plain, µs | Under doctor, µs | Cost |\n| --- | --- | --- | --- |');
for (const { name, cwd } of programsIn('bench/servers')) {
  const both = [await start([name], cwd), await start(['doctor', name], cwd)];
  try {
    await Promise.all(both.map((each) => costOfRequest(each, 3)));
    for (let round = 0; round < rounds; round++) {
      await Promise.all(both.map(async (each) => each.costs.push(await costOfRequest(each, 1))));
    }
  } finally {
    for (const { server } of both) server.kill('SIGKILL');
  }
  const [plain, watched] = both.map(({ costs }) => costs);
  const percent = 100 * (median(watched.map((cost, round) => cost / plain[round])) - 1);
  const cells = [name, median(plain).toFixed(1), median(watched).toFixed(1), percent.toFixed(0)];
  console.log(`| ${cells.join(' | ')}% |`);
}
