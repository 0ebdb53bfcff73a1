// Only the package's web classes are bundled. Its connections and its WebAssembly parser are left
// out, since requests go through bucle's own client. The bundle is a function of what a page lacks
// or the host supplies: lib/internal/fetch/undici.ts calls it.
import fs from 'node:fs';
import path from 'node:path';

const SUPPLIED = `process, Buffer, setTimeout, clearTimeout, setImmediate, clearImmediate,
  queueMicrotask, require, getGlobalDispatcher, createMessageEvent`;

const EXPORTS = {
  fetch: 'fetch/index',
  Headers: 'fetch/headers',
  Request: 'fetch/request',
  Response: 'fetch/response',
  FormData: 'fetch/formdata',
  WebSocket: 'websocket/websocket',
  CloseEvent: 'websocket/events',
  ErrorEvent: 'websocket/events',
  EventSource: 'eventsource/eventsource',
};

const getters = Object.entries(EXPORTS).map(
  ([name, file]) => `get ${name}() { return require('undici/lib/web/${file}.js').${name}; }`,
);

/** @type {Record<string, (source: string) => string>} */
const PATCHES = {
  'lib/global.js': () => 'module.exports = { getGlobalDispatcher };',
  'lib/web/eventsource/eventsource.js': (source) => `${source}\nexperimentalWarned = true;`,
  // Its own MessageEvent would not be an instance of the global one.
  'lib/web/websocket/events.js': (source) =>
    `${source}\nmodule.exports.createFastMessageEvent = createMessageEvent;`,
};

export default {
  stdin: {
    // Its modules register converters for one another, and fetch loads them in the right order.
    contents: `require('undici/lib/web/fetch/index.js'); module.exports = { ${getters} };`,
    resolveDir: path.join(import.meta.dirname, '../../..'),
  },
  banner: { js: `module.exports = ({ ${SUPPLIED} }) => { const module = {};` },
  footer: { js: 'return module.exports; };' },
  define: { __UNDICI_IS_NODE__: 'true' },
  plugins: [
    {
      name: 'web-classes-only',
      setup(build) {
        for (const [file, patch] of Object.entries(PATCHES)) {
          build.onLoad({ filter: new RegExp(`undici/${file}$`) }, (loaded) => ({
            contents: patch(fs.readFileSync(loaded.path, 'utf8')),
          }));
        }
      },
    },
  ],
};
