// Each finding on each kind of thread, and the healthy programs that look most like them.
import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { findsTheMarks, spin } from './support/doctor.mjs';
import { folderWith } from './support/run.mjs';

const SLOW = spin(150);
const SLEEP = 'const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));';
const DERIVE = `const key = await crypto.subtle.importKey('raw', new Uint8Array(8), 'PBKDF2', false, ['deriveBits']);
  const how = { name: 'PBKDF2', hash: 'SHA-512', salt: new Uint8Array(8), iterations: 150_000 };`;

const THREADS = {
  node: (source) => ({ 'app.cjs': source }),
  worker: (source) => ({
    'main.cjs': "new (require('node:worker_threads').Worker)('./app.cjs');",
    'app.cjs': source,
  }),
  page: (source) => ({
    'app.html': `<!doctype html><button></button>\n<script>\n${source}\n</script>`,
  }),
  'page worker': (source) => ({
    'main.html': "<script>new Worker('app.js');</script>",
    'app.js': source,
  }),
};

// A program that never ends says so, and is stopped once it has had time to show its fault.
const ENDLESS = '// endless';

function check(name, files) {
  test(name, async (t) => {
    const endless = Object.values(files).some((source) => source.includes(ENDLESS));
    const limit = endless ? ['--for', '1500ms'] : [];
    const report = await findsTheMarks(folderWith(t, files), [...limit, Object.keys(files)[0]]);
    assert.equal(report.exitCode, endless ? null : 0, report.output);
    assert.equal(report.code, report.findings.length > 0 ? 1 : 0);
  });
}

const ON_EVERY_THREAD = {
  'long tasks, at the top level, in a timer and after an await': `
    ${SLOW} // <- long-task
    function hot() {
      ${SLOW} // <- long-task
    }
    setTimeout(() => hot(), 1);
    (async () => {
      await null;
      ${SLOW} // <- long-task
    })();`,
  'a regular expression that runs away': `${ENDLESS}
    setInterval(() => {}, 10);
    setTimeout(() => {
      const input = 'a'.repeat(60) + '!';
      /^(a+)+$/.test(input); // <- long-task
    });`,
  'starvation by queueMicrotask and by then': `
    let left = 300;
    function again() {
      ${spin(0.5)}
      if (left-- > 0) queueMicrotask(again); // <- starvation
    }
    function chain(links) {
      ${spin(0.5)}
      if (links > 0) Promise.resolve(links - 1).then(chain); // <- starvation
    }
    again();
    setTimeout(chain, 1, 300);`,
  'jobs that queue for the pool': `(async () => {
    ${DERIVE}
    for (let i = 0; i < 9; i++) crypto.subtle.deriveBits(how, key, 512); // <- pool-queue
    })();`,
  'an interval that overlaps itself': `${SLEEP}
    let calls = 0;
    const timer = setInterval(async () => { // <- overlap
      if (++calls === 6) clearInterval(timer);
      await sleep(200);
    }, 20);`,
  'timers that are never cleared': `${ENDLESS}
    clearInterval(setInterval(() => {}, 10));
    for (let i = 0; i < 500; i++) setTimeout(() => {}, 1);
    setInterval(() => {}, 50); // <- keep-alive
    setTimeout(() => {}, 600_000); // <- keep-alive
    const poll = () => setTimeout(poll, 20); // <- keep-alive
    poll();`,
  'the innermost await that never ends': `${SLEEP}
    async function inner() {
      await sleep(1);
      await new Promise(() => {}); // <- unsettled
    }
    async function outer() {
      await Promise.all([inner(), inner()]);
    }
    outer();`,
  'healthy: chunks, a guarded interval, and a promise that nobody awaits': `${SLEEP}
    let busy = false;
    const timer = setInterval(async () => {
      if (busy) return;
      busy = true;
      await sleep(30);
      busy = false;
    }, 5);
    new Promise(() => {}).then(() => {});
    (async () => {
      for (let chunk = 0; chunk < 15; chunk++) {
        ${spin(10)}
        await Promise.race([sleep(1), new Promise(() => {})]);
      }
      clearInterval(timer);
    })();`,
};

const BLOCKING_CALLS = `
  const { pbkdf2Sync } = require('node:crypto');
  const child = require('node:child_process');
  setTimeout(() => {
    pbkdf2Sync('secret', 'salt', 300_000, 32, 'sha512'); // <- blocking-call
  });
  setImmediate(() => child.execSync('sleep 0.2')); // <- blocking-call`;

const IN_NODE = {
  'blocking calls': { 'app.cjs': BLOCKING_CALLS },
  'blocking calls in a worker': THREADS.worker(BLOCKING_CALLS),
  'a blocking call imported by name': {
    'app.mjs': `import { gzipSync } from 'node:zlib';
      import { randomBytes } from 'node:crypto';
      const data = Buffer.from(randomBytes(3e6).toString('base64'));
      setTimeout(() => gzipSync(data, { level: 9 })); // <- blocking-call`,
  },
  'many short blocking calls in one callback': {
    'app.cjs': `const fs = require('node:fs');
      fs.writeFileSync('data', Buffer.alloc(1e6));
      setTimeout(() => {
        for (let i = 0; i < 1500; i++) {
          fs.readFileSync('data'); // <- blocking-call
        }
      });`,
  },
  'a blocking call that never returns': {
    'app.cjs': `${ENDLESS}
      const { pbkdf2Sync } = require('node:crypto');
      pbkdf2Sync('secret', 'salt', 2e9, 32, 'sha512'); // <- blocking-call`,
  },
  'Atomics.wait on the main thread': {
    'app.cjs': `const cell = new Int32Array(new SharedArrayBuffer(4));
      Atomics.wait(cell, 0, 0, 200); // <- blocking-call`,
  },
  'a built-in with no twin is a long task': {
    'app.cjs': `const text = '[' + '{"a":[1.5,"b"]},'.repeat(400_000) + '0]';
      setTimeout(() => {
        const began = Date.now();
        const parsed = JSON.parse(text); // <- long-task
        console.log(parsed.length, Date.now() - began);
      });`,
  },
  'the hottest line of a callback, and one finding for many times': {
    'app.cjs': `let calls = 0;
      const timer = setInterval(() => {
        ${spin(15)}
        ${spin(100)} // <- long-task
        if (++calls === 3) clearInterval(timer);
      }, 1);`,
  },
  'an endless loop': {
    'app.cjs': `${ENDLESS}
      require('node:fs').readFile(__filename, () => {
        while (true); // <- long-task
      });`,
  },
  'endless ticks': {
    'app.cjs': `${ENDLESS}
      let count = 0;
      function again() {
        count++;
        process.nextTick(again); // <- starvation
      }
      setImmediate(again);`,
  },
  'an endless loop of awaits': {
    'app.mjs': `${ENDLESS}
      let ready = false;
      setTimeout(() => { ready = true; });
      async function isReady() {
        return ready;
      }
      while (!(await isReady())); // <- starvation`,
  },
  'microtasks that do nothing but queue the next': {
    'app.cjs': `let left = 2_000_000;
      const again = () => left-- && queueMicrotask(again); // <- starvation
      again();`,
  },
  'a read behind a full pool': {
    'app.cjs': `const { pbkdf2 } = require('node:crypto');
      for (let i = 0; i < 4; i++) pbkdf2('secret', 'salt', 500_000, 32, 'sha512', () => {});
      require('node:fs').stat(__filename, () => {}); // <- pool-queue`,
  },
  'a pool whose size the program sets': {
    'app.cjs': `setTimeout(() => {
        process.env.UV_THREADPOOL_SIZE = '1';
        require('node:crypto').pbkdf2('secret', 'salt', 500_000, 32, 'sha512', () => {});
        require('node:fs').stat(__filename, () => {}); // <- pool-queue
      }, 30);`,
  },
  'handles other than timers': {
    'app.cjs': `${ENDLESS}
      const { Worker, MessageChannel } = require('node:worker_threads');
      require('node:fs').watch('.', () => {}); // <- keep-alive
      require('node:fs').watch('.', () => {}).unref();
      require('node:child_process').spawn('cat'); // <- keep-alive
      new Worker('./idle.cjs'); // <- keep-alive
      new MessageChannel().port1.on('message', () => {}); // <- keep-alive`,
    'idle.cjs': "require('node:worker_threads').parentPort.on('message', () => {});",
  },
  'a connection that is left open': {
    'app.cjs': `${ENDLESS}
      const net = require('node:net');
      const server = net.createServer((socket) => {
        socket.unref();
        server.close();
      });
      server.listen(0, '127.0.0.1', () => {
        net.connect(server.address().port, '127.0.0.1'); // <- keep-alive
      });`,
  },
  'an await that waits only for another': {
    'app.cjs': `async function connect() {
        await new Promise(() => {}); // <- unsettled
      }
      const connected = connect();
      async function query() {
        await connected;
      }
      setTimeout(query);`,
  },
  'an await after very many others': {
    'app.cjs': `const next = async (i) => i + 1;
      (async () => {
        for (let i = 0; i < 5000; ) i = await next(i);
        await new Promise(() => {}); // <- unsettled
      })();`,
  },
  'for await on a stream that never ends': {
    'app.cjs': `const { PassThrough } = require('node:stream');
      (async () => {
        const stream = new PassThrough();
        stream.write('one');
        for await (const chunk of stream) console.log(chunk); // <- unsettled
      })();`,
  },
  TypeScript: {
    'app.ts': `interface Job {
        size: number;
      }
      function work(job: Job): void {
        ${SLOW} // <- long-task
      }
      setTimeout(work, 1, { size: 1 } satisfies Job);`,
  },
  "a package's stall is blamed on the line that called it": {
    'app.cjs': `const slow = require('slow');
      setTimeout(() => slow.now()); // <- long-task
      slow.later(); // <- long-task`,
    'node_modules/slow/index.js': `exports.now = () => { ${SLOW} };
      exports.later = () => setTimeout(() => setImmediate(exports.now));`,
  },
  'healthy: a package that is slow to load': {
    'app.mjs': "import 'slow'; import './more.cjs';",
    'more.cjs': "require('slow/more.js');",
    'node_modules/slow/index.js': SLOW,
    'node_modules/slow/more.js': `${SLOW} process.nextTick(() => { ${SLOW} });`,
  },
  'healthy: many quick jobs, and a burst of promises': {
    'app.mjs': `import fs from 'node:fs/promises';
      await Promise.all(Array.from({ length: 200 }, () => fs.readFile(import.meta.filename)));
      for (let i = 0; i < 100_000; i++) await i;`,
  },
  'healthy: a server with a heartbeat': {
    'app.cjs': `${ENDLESS}
      require('node:http').createServer().listen(0, '127.0.0.1');
      setInterval(() => {}, 100);`,
  },
  'healthy: process.exit while a function waits': {
    'app.cjs': `(async () => { await new Promise((resolve) => setTimeout(resolve, 60_000)); })();
      setTimeout(() => process.exit());`,
  },
  'healthy: a thread that is not given a CPU': {
    'app.cjs': `require('node:child_process').spawn('sh', ['-c', 'kill -STOP $PPID; sleep 0.3; kill -CONT $PPID']);
      ${spin(20)}`,
  },
};

const IN_PAGES = {
  'listeners, frames and idle callbacks': THREADS.page(`
    addEventListener('load', () => {
      ${SLOW} // <- long-task
    });
    requestAnimationFrame(() => {
      ${SLOW} // <- long-task
    });
    requestIdleCallback(() => {
      ${SLOW} // <- long-task
    });`),
  'a module script': {
    'app.html': '<script type="module" src="app.js"></script>',
    'app.js': `${SLOW} // <- long-task
      await new Promise((resolve) => addEventListener('never', resolve)); // <- unsettled`,
  },
  'a mutation observer that feeds itself': THREADS.page(`
    const button = document.querySelector('button');
    let left = 400;
    new MutationObserver(() => {
      ${spin(0.5)}
      if (left-- > 0) button.title = left; // <- starvation
    }).observe(button, { attributes: true });
    button.title = 'first';`),
  'a synchronous request': {
    ...THREADS.page(`setTimeout(() => {
      for (let i = 0; i < 150; i++) {
        const request = new XMLHttpRequest();
        request.open('GET', 'data.txt', false);
        request.send(); // <- blocking-call
      }
    });`),
    'data.txt': 'x'.repeat(1e6),
  },
  'healthy: building a list': THREADS.page(`
    const list = document.body.appendChild(document.createElement('ul'));
    for (let i = 0; i < 2000; i++) list.appendChild(document.createElement('li')).textContent = i;`),
};

for (const [thread, filesFor] of Object.entries(THREADS)) {
  describe(thread, () => {
    for (const [name, source] of Object.entries(ON_EVERY_THREAD)) check(name, filesFor(source));
  });
}

for (const [host, programs] of Object.entries({ 'Node only': IN_NODE, 'pages only': IN_PAGES })) {
  describe(host, () => {
    for (const [name, files] of Object.entries(programs)) check(name, files);
  });
}
