// Only the package's web classes are bundled. Its connections and its WebAssembly parser are left
// out, since requests go through bucle's own client. The bundle is a function of what a page lacks
// or the host supplies: lib/internal/fetch/undici.ts calls it.
import path from 'node:path';
import { readPatched } from '../patch.mjs';

/** @import { Patch } from '../patch.mjs' */

const SUPPLIED = `process, Buffer, setTimeout, clearTimeout, setImmediate, clearImmediate,
  queueMicrotask, require, getGlobalDispatcher, createMessageEvent, networkErrorText, forms`;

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

/** @type {Patch[]} */
const ZLIB_ON_DEMAND = [
  ["const zlib = require('node:zlib')", ''],
  [/\bzlib\.(?=create|constants)/g, "require('node:zlib')."],
];

/**
 * A response is watched so that dropping it frees its connection. That keeps it and all that it
 * refers to alive until a full collection, for nothing if the whole body came with the head.
 * @type {Patch[]}
 */
const WATCH_ONLY_UNFINISHED = [
  ['let requestBody = null', '$&, hasArrived = false'],
  ['fetchParams.controller.ended = true', '$&; hasArrived = true'],
  ['response.body = { stream, source: null, length: null', '$&, hasArrived: () => hasArrived'],
  [
    "responseObject = new WeakRef(fromInnerResponse(response, 'immutable'))",
    `const made = fromInnerResponse(response, 'immutable')
     responseObject = response.body?.hasArrived?.() ? { deref: () => made } : new WeakRef(made)`,
  ],
];

/**
 * V8 puts a function that is assigned straight to a property in the old generation, from where it
 * would keep the whole request alive too.
 * @type {Patch}
 */
const YOUNG_CLOSURES = [
  /fetchParams\.controller\.(\w+) = (?=(async )?\(\) =>)/g,
  'let $1; $&$1 = ',
];

/**
 * For each file, texts that it must hold and what replaces them.
 * @type {Record<string, Patch[]>}
 */
const PATCHES = {
  'lib/global.js': [[/.*/s, 'module.exports = { getGlobalDispatcher };']],
  'lib/web/eventsource/eventsource.js': [[/$/, '\nexperimentalWarned = true;']],
  // Its own MessageEvent would not be an instance of the global one.
  'lib/web/websocket/events.js': [
    [/$/, '\nmodule.exports.createFastMessageEvent = createMessageEvent;'],
  ],
  'lib/web/fetch/index.js': [
    ...ZLIB_ON_DEMAND,
    ...WATCH_ONLY_UNFINISHED,
    YOUNG_CLOSURES,
    ["'fetch failed'", 'networkErrorText'],
  ],
  'lib/web/fetch/formdata.js': [
    [/$/, '\nif (forms) { Object.assign(module.exports, forms); webidl.is.FormData = forms.is; }'],
  ],
  'lib/web/fetch/util.js': ZLIB_ON_DEMAND,
  'lib/web/fetch/response.js': [
    ['!== 0 && innerResponse.body?.stream', '$& && !innerResponse.body.hasArrived?.()'],
  ],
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
        for (const [file, patches] of Object.entries(PATCHES)) {
          build.onLoad({ filter: new RegExp(`undici/${file}$`) }, (loaded) => ({
            contents: readPatched(loaded.path, patches),
          }));
        }
      },
    },
  ],
};
