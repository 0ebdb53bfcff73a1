// Small random programs whose output is the order of their callbacks. A seed fixes the program.
import { randomFrom } from '../support/random.cjs';

/** Each form turns `body`, the text of a function, into a statement that schedules it. */
const SHARED_FORMS = [
  (body) => `queueMicrotask(${body});`,
  (body) => `Promise.resolve().then(${body});`,
  (body) => `Promise.reject(1).catch(${body});`,
  (body) => `(async () => { await null; await Promise.resolve(); (${body})(); })();`,
  (body) => `(async () => Promise.resolve())().then(${body});`,
  (body) => `setTimeout(${body}, 0);`,
  (body) => `setTimeout(${body}, 1);`,
  (body) => `setTimeout(${body}, 2);`,
  (body) => `handles.push(setTimeout(${body}, 1));`,
  (body) => `{ const id = setInterval(() => { clearInterval(id); (${body})(); }, 1); }`,
  (body) => `new Promise((resolve) => setTimeout(resolve, 0)).then(${body});`,
];

const SHARED_ACTS = [
  'clearTimeout(handles.shift());',
  'for (const end = Date.now() + 3; Date.now() < end; );',
  "Promise.reject(new Error('lost'));",
];

export const NODE = {
  prelude: `const fs = require('node:fs');
process.on('uncaughtException', (error) => log('uncaught ' + error.message));
process.on('unhandledRejection', (error) => log('unhandled ' + error.message));
process.on('exit', () => console.log(seen.join('\\n')));`,
  forms: [
    ...SHARED_FORMS,
    (body) => `process.nextTick(${body});`,
    (body) => `process.nextTick(${body});`,
    (body) => `setImmediate(${body});`,
    (body) => `setImmediate(${body});`,
    (body) => `fs.stat('.', ${body});`,
    (body) => `fs.promises.access('.').then(${body});`,
    (body) => `process.once('beforeExit', ${body});`,
    (body) => `setImmediate(${body}).unref();`,
  ],
  acts: [
    ...SHARED_ACTS,
    'clearImmediate(setImmediate(() => log(0)));',
    'handles.pop()?.refresh();',
  ],
};

export const PAGE = {
  prelude: `addEventListener('error', (event) => { event.preventDefault(); log('uncaught ' + event.error.message); });
addEventListener('unhandledrejection', (event) => { event.preventDefault(); log('unhandled ' + event.reason.message); });
const fresh = () => document.body.appendChild(document.createElement('p'));
const posted = [];
onmessage = ({ data }) => posted[data]();
// A busy machine may still owe frames and idle periods, so it prints once they add nothing.
setTimeout(async () => {
  for (let count = -1; count < seen.length; ) {
    count = seen.length;
    await new Promise(requestAnimationFrame);
    await new Promise((resolve) => requestIdleCallback(resolve, { timeout: 500 }));
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
  console.log(seen.join('\\n'));
}, 200);`,
  forms: [
    ...SHARED_FORMS,
    (body) => `{ const p = fresh(); p.onclick = ${body}; p.click(); }`,
    (body) =>
      `{ const p = fresh(); new MutationObserver(${body}).observe(p, { attributes: true }); p.id = 'a'; }`,
    (body) =>
      `{ const c = new MessageChannel(); c.port1.onmessage = ${body}; c.port2.postMessage(0); }`,
    (body) => `scheduler.postTask(${body}, { priority: 'user-blocking' });`,
    (body) => `scheduler.postTask(${body}, { priority: 'background' });`,
    (body) => `scheduler.postTask(${body});`,
    (body) => `scheduler.yield().then(${body});`,
    (body) => `postMessage(posted.push(${body}) - 1);`,
    (body) => `requestAnimationFrame(${body});`,
  ],
  acts: SHARED_ACTS,
};

export function generate(seed, { prelude, forms, acts }) {
  const below = randomFrom(Math.imul(seed + 1, 2654435761));
  const size = 4 + below(6);
  let made = 0;

  function statements(depth) {
    const lines = [];
    for (let left = depth === 0 ? 2 + below(3) : below(3); left > 0 && made < size; left--) {
      const name = ++made;
      const form = forms[below(forms.length)];
      lines.push(form(`() => {\nlog(${name});\n${statements(depth + 1)}${ending(name)}}`));
      if (below(5) === 0) lines.push(acts[below(acts.length)]);
    }
    return lines.map((line) => `${line}\n`).join('');
  }
  const ending = (name) => (below(6) === 0 ? `throw new Error('${name}');\n` : '');

  const shared = 'const seen = [];\nconst handles = [];\nconst log = (text) => seen.push(text);';
  return `${shared}\n${prelude}\n${statements(0)}${ending('script')}`;
}
