// soak.mjs [--seconds 600] [--rate 100]: loads an express server on bucle with `rate` requests a
// second, and drops a quarter as many connections part of the way through. It fails if a request
// gets no right answer, or if the server's memory or descriptors grow.
import { fork } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { bucle } from '../../tests/support/run.mjs';
import { median } from '../support/median.mjs';

const { values } = parseArgs({
  options: {
    seconds: { type: 'string', default: '600' },
    rate: { type: 'string', default: '100' },
  },
});
const seconds = Number(values.seconds);
const rate = Number(values.rate);
const SAMPLES = 40;
/** How far the last quarter's median may lie above that of the second, after the warm-up. */
const ALLOWED_GROWTH = { privateMB: 8, heapMB: 1, descriptors: 8 };

const program = path.join(import.meta.dirname, '../support/soak-server.cjs');
const server = fork(program, { execPath: bucle, execArgv: ['--expose-gc'] });
server.on('exit', (code, signal) => {
  throw new Error(`the server ended with ${signal ?? code}`);
});
const [port] = await once(server, 'message');

/** Resolves to what went wrong, if anything did. */
async function ask(id) {
  const text = `request ${id} `.repeat(1 + (id % 200));
  const response = await fetch(`http://127.0.0.1:${port}/digest`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ text }),
    signal: AbortSignal.timeout(30_000),
  });
  const { digest } = await response.json();
  return digest === hash('sha256', text) ? undefined : `request ${id} got another's answer`;
}

const BODY = '{"text":"unwanted"}';
const POST = `POST /digest HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nContent-Length: ${BODY.length}\r\n\r\n${BODY}`;
/** In the head, in the body, before the answer, and in the middle of a long answer. */
const CUTS = [POST.slice(0, 30), POST.slice(0, -5), POST, 'GET /file HTTP/1.1\r\nHost: a\r\n\r\n'];

function drop(count) {
  const sent = CUTS[count % CUTS.length];
  const socket = net.connect(port, '127.0.0.1').on('error', () => {});
  const leave = () => (count % 3 === 0 ? socket.resetAndDestroy() : socket.destroy());
  if (sent.startsWith('GET')) socket.once('data', leave).write(sent);
  else socket.write(sent, leave);
}

async function load() {
  const began = performance.now();
  const outcomes = [];
  for (let id = 0; id < seconds * rate; id++) {
    const early = began + (id * 1000) / rate - performance.now();
    if (early > 0) await sleep(early);
    outcomes.push(ask(id).catch((error) => `request ${id}: ${error.cause ?? error}`));
    if (id % 4 === 0) drop(id / 4);
  }
  return Promise.all(outcomes);
}

async function watch() {
  const samples = [];
  while (samples.length < SAMPLES) {
    await sleep((seconds * 1000) / SAMPLES);
    server.send('report');
    samples.push(...(await once(server, 'message')).slice(0, 1));
  }
  return samples;
}

const [outcomes, samples] = await Promise.all([load(), watch()]);
server.removeAllListeners('exit').disconnect();

const failures = outcomes.filter(Boolean);
console.log(`${outcomes.length} requests, ${failures.length} lost`);
for (const [name, allowed] of Object.entries(ALLOWED_GROWTH)) {
  const quarters = [0, 1, 2, 3].map((quarter) => {
    const part = samples.slice((quarter * SAMPLES) / 4, ((quarter + 1) * SAMPLES) / 4);
    return median(part.map((sample) => sample[name]));
  });
  console.log(`${name} by quarter: ${quarters.map((figure) => figure.toFixed(1)).join(', ')}`);
  if (quarters[3] - quarters[1] > allowed) failures.unshift(`${name} grew`);
}
for (const failure of failures.slice(0, 10)) console.error(failure);
process.exitCode = failures.length > 0 ? 1 : 0;
