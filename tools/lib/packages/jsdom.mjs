// jsdom, fitted to bucle's loop. The bundle is a function: lib/web/dom/jsdom.ts calls it with the
// object that the patches know as `bucle`, and gets the parts of jsdom that it builds on.
import fs from 'node:fs';
import path from 'node:path';
import { transform } from 'esbuild';
import { readPatched } from '../patch.mjs';
import { GROWTH_PATCHES } from './jsdom.growth.mjs';

const jsdom = path.join(import.meta.dirname, '../../../node_modules/jsdom/lib');

const PARTS = {
  windows: 'jsdom/browser/Window.js',
  interfaces: 'jsdom/living/interfaces.js',
  wrappers: 'generated/idl/webidl2js-api.js',
  eventHandlerType: 'generated/idl/EventHandlerNonNull.js',
  events: 'jsdom/living/helpers/events.js',
  handlers: 'jsdom/living/helpers/create-event-accessor.js',
  elements: 'jsdom/living/nodes/Element-impl.js',
  htmlElements: 'jsdom/living/nodes/HTMLElement-impl.js',
  focusing: 'jsdom/living/helpers/focusing.js',
  forms: 'jsdom/living/helpers/form-controls.js',
  styles: 'jsdom/living/css/helpers/computed-style.js',
  cascade: 'jsdom/living/css/resolve.js',
  environment: 'jsdom/living/window/environment.js',
  headerLists: 'jsdom/living/fetch/header-list.js',
  multipart: 'jsdom/living/xhr/multipart-form-data.js',
};
const PACKAGES = {
  urls: 'whatwg-url',
  dataUrls: 'data-urls',
  cookies: 'tough-cookie',
  sniffEncoding: 'html-encoding-sniffer',
  encodings: '@exodus/bytes/encoding.js',
};

/** Node's globals, which a page lacks or may replace. */
const GLOBALS = ['setTimeout', 'clearTimeout', 'queueMicrotask', 'performance', 'AbortController'];
GLOBALS.push('TextEncoder', 'TextDecoder', 'atob', 'btoa');

const exception = (name, make) => `
  exports.create = (_, [message, detail]) => ${make};
  exports.is = (value) => value instanceof bucle.${name};
  exports.install = (window) => Object.defineProperty(window, "${name}",
    { value: bucle.${name}, writable: true, configurable: true });`;

/** Modules that bucle replaces whole, by the end of their path. An empty one is never used. */
const REPLACED = {
  'node:vm': '',
  'node:worker_threads': '',
  'node:stream': 'exports.Writable = bucle.ParserInput;',
  'node:util': '',
  'node:util/types': 'exports.isArrayBuffer = (value) => value instanceof ArrayBuffer;',
  'node:buffer': 'exports.Buffer = bucle.Buffer;',
  'node:crypto': 'module.exports = bucle.crypto;',
  'node:os': 'module.exports = bucle.os;',
  undici: 'exports.WebSocket = function (...args) { return bucle.openWebSocket(...args); };',
  '@napi-rs/canvas': 'module.exports = null;',
  // Tables of a fifth of a megabyte each. Host names go through bucle's own URL parser, and the
  // page's one origin needs no list of public suffixes.
  tr46: 'exports.toASCII = (domain) => bucle.domainToAscii(domain);',
  tldts: 'exports.getDomain = (host) => host;',
  'jsdom-dispatcher': 'exports.fetchCollected = (_, request) => bucle.fetchResource(request);',
  'xhr-utils': `exports.performFetch = (_, request, signal) => bucle.fetchForXhr(request, signal);
    exports.isNetworkError = (response) => response.type === "error";`,
  'runtime-script-errors': 'module.exports = (_, error) => bucle.reportError(error);',
  'idl/DOMException': exception('DOMException', 'new bucle.DOMException(message, detail)'),
  'idl/QuotaExceededError': exception(
    'QuotaExceededError',
    'new bucle.QuotaExceededError(message, detail)',
  ),
};

/** There is no `SharedArrayBuffer` while a snapshot is made, so it is looked up when used. */
const lateSharedGetter = (property) => [
  new RegExp(
    `Object.getOwnPropertyDescriptor\\(\\s*SharedArrayBuffer.prototype,\\s*"${property}",?\\s*\\).get`,
  ),
  `function () { return Reflect.get(SharedArrayBuffer.prototype, "${property}", this); }`,
];

/** For each file, texts that it must hold and what replaces them. */
const PATCHES = {
  'webidl-conversions/lib/index.js': [lateSharedGetter('byteLength'), lateSharedGetter('growable')],
  'whatwg-url/lib/webidl2js-internals.js': [lateSharedGetter('byteLength')],
  // A property that the window lacks is looked for among the page's named elements, which is slow.
  'idl/webidl2js-internals.js': [
    lateSharedGetter('byteLength'),
    ['return impl?.[wrapperSymbol] ?? null;', 'if (impl === globalThis) return null; $&'],
  ],
  'nodes/GlobalEventHandlers-impl.js': [
    ['_getEventHandlerTarget(event) {', '$& if (this === globalThis) return this;'],
  ],

  // The page's window is this context's global object. A frame's is a plain object.
  'browser/Window.js': [
    ['name in global)', 'name in globalThis)'],
    [/const makeVMContext =[^;]+;/, 'const makeVMContext = options.isGlobal;'],
    ['vm.createContext(vm.constants.DONT_CONTEXTIFY)', 'globalThis'],
    [/vm.runInContext\("void[^\n]+/, ''],
    ['value: global[globalName]', 'value: globalThis[globalName]'],
    [/(\w+: \{ configurable: false \},\s*){4}/, ''],
  ],
  'events/EventTarget-impl.js': [
    [
      'callback.call(eventImpl.currentTarget, eventImpl);',
      'bucle.callListener(callback, eventImpl);',
    ],
  ],
  'helpers/create-event-accessor.js': [
    ['let returnValue = null;', 'bucle.notifying?.(callback); $&'],
    [/([\w.]+)\.constructor\.name === "Window"/g, '"_document" in $1'],
  ],
  'helpers/mutation-observers.js': [
    [
      'let firstInterestedObserver = null;',
      'if (name === "autofocus") bucle.autofocusSet(); bucle.treeChanged(target, name, addedNodes); bucle.keepObserving(target, removedNodes); bucle.mutated?.(type, target, name, oldValue, addedNodes, removedNodes); $&',
    ],
    ['mo._callback.call(', 'bucle.notifying?.(mo._callback); $&'],
  ],
  'events/Event-impl.js': [
    ['this.timeStamp = Date.now();', 'this.timeStamp = bucle.pageTime();'],
    // Copying members by name is most of an event's cost, so a frequent one sets its own.
    ['for (const key in eventInitDict) {', 'if (privateData.fill) privateData.fill(this); else $&'],
    ['for (const key in this.constructor.defaultInit) {', 'if (!privateData.fill) $&'],
  ],
  'idl/Event.js': [
    [
      '$webidl2js.define(wrapper, getUnforgeables(globalObject));',
      `trusted ??= { ...Object.getOwnPropertyDescriptor(getUnforgeables(globalObject), "isTrusted") };
      Object.defineProperty(wrapper, "isTrusted", trusted);`,
    ],
    ['function getUnforgeables(', 'let trusted; $&'],
  ],
  'nodes/HTMLLinkElement-impl.js': [
    ['new Set(["stylesheet"])', 'new Set(["stylesheet", "preload", "modulepreload"])'],
    ['_htmlElementInsertionSteps() {', '$& bucle.preload(this);'],
  ],
  'css/resolve.js': [
    [
      'if (dom.isHTMLElement(element, "iframe")) {',
      `if (dom.isHTMLElement(element, "body")) {
        const sides = ["top", "right", "bottom", "left"].map((side) => "margin-" + side);
        const declarations = new Map(sides.map((name) => [name, { name, value: values.length(8, "px"), important: false }]));
        candidates.push({ declarations, context: userAgentContext, matched: true, specificity: zeroSpecificity });
      }
      $&`,
    ],
    [
      'function getCandidates(',
      `exports.matchedBlocks = (element) => getCandidates(element)
        .filter((each) => matchCandidate(each, element))
        .flatMap((each) => [each.style ?? each.declarations, String(each.specificity)]);
      $&`,
    ],
  ],
  'aborting/AbortSignal-impl.js': [
    ['globalObject.setTimeout(', 'setTimeout('],
    [/The operation was aborted\./g, 'signal is aborted without reason'],
    ['The operation timed out.', 'signal timed out'],
  ],
  'helpers/focusing.js': [['const focusDuringBlur =', 'bucle.commitEdit(); $&']],
  'nodes/HTMLLabelElement-impl.js': [['sendClickToAssociatedNode(node);', 'node.focus(); $&']],
  'nodes/HTMLImageElement-impl.js': [
    ['const { Canvas } = require("../../utils");', 'const Canvas = bucle.images;'],
  ],

  // A move to a fragment happens at once, with its `popstate`. Only `hashchange` waits for a task.
  'nodes/HTMLHyperlinkElementUtils-impl.js': [
    ['target._document._queueATask(() => {', '((steps) => steps())(() => {'],
  ],
  'window/SessionHistory.js': [
    [
      /if \(nonBlockingEvents\) \{[^}]+\} else \{[^}]+\}/,
      `this._fireEvents(stateChanged, false, state ?? null);
      if (hashChanged) document._queueATask(() => this._fireEvents(false, true, null, oldURL, newURL));`,
    ],
  ],

  // Transitions and animations follow the tree's changes, and show in computed style.
  'css/CSSStyleDeclaration-impl.js': [
    [
      'resolve.getResolvedPropertyValue(name, this._ownerNode)',
      'bucle.shownStyle(this._ownerNode, name)',
    ],
  ],
  'living/attributes.js': [
    [
      'const oldValue = attribute._value;',
      'bucle.attributeWillChange(element, attribute._localName, value); $&',
    ],
    [
      'attributeList.push(attribute);',
      'bucle.attributeWillChange(element, attribute._localName, attribute._value); $&',
    ],
  ],
  'nodes/Node-impl.js': [
    ['_invalidateSelectorState() {', '$& bucle.restyle(this.parentNode ?? this);'],
  ],
  'helpers/create-element.js': [['C.construct()', 'bucle.enterPage(() => C.construct())']],
  'nodes/Element-impl.js': [[/this.scrollTop = 0;\s*this.scrollLeft = 0;/, '']],
  'css/MediaQueryList-impl.js': [['globalObject._frameElement !== null && ', '']],

  // As in Chromium, the parser goes on in a new task after a script that it had to wait for, and
  // ends in one. `DOMContentLoaded` and `load` follow in that task unless something delays them.
  'parser/html.js': [
    [
      '.then(() => this.#pump())',
      '.then(() => this.#ownerDocument._queueATask(() => this.#pump()))',
    ],
    ['this.#prepareScript(script);', 'bucle.checkpoint(); this.#prepareScript(script);'],
    [/invokeCEReactions\(/g, 'bucle.react(invokeCEReactions, '],
  ],
  'nodes/Document-impl.js': [
    [
      'onEnd: parsingSession.finish,',
      'onEnd: scriptCreated ? parsingSession.finish : () => this._queueATask(parsingSession.finish),',
    ],
    [/await this._queueATask\(/g, 'await ((steps) => signal.aborted || steps())('],
    ['setImmediate(() => {', 'bucle.queueDomTask(() => {'],
    [/this.readyState = "complete";/g, 'bucle.flushStyle(); $&'],
    ['_clearStyleCache() {', '$& bucle.styleChanged();'],
    ['_clearStyleSheetCache() {', '$& bucle.sheetsChanged();'],
  ],
  // Module scripts and import maps, which jsdom lacks, take the paths of its classic scripts.
  'nodes/HTMLScriptElement-impl.js': [
    ['if (type !== "classic") {', 'if (bucle.skipsScript(this, type, scriptBlocksTypeString)) {'],
    ['if (lowercased === "module") {', 'if (lowercased === "importmap") return lowercased; $&'],
    [
      'this.#markAsReady({ sourceText, filename: document.URL, lineOffset: getLineOffset(this) });',
      `const inline = { sourceText, url: document.URL, element: this };
      if (type === "importmap") return bucle.addImportMap(inline);
      if (type === "module") return this.#fetchExternalScript(inline, null, parserSignal);
      this.#markAsReady(bucle.classicScript(inline));`,
    ],
    [
      'if (!this.hasAttributeNS(null, "defer")) {',
      'if (!this.hasAttributeNS(null, "defer") && !this.#isModule) {',
    ],
    [
      '#forceAsync = true;',
      '$& get #isModule() { return getType(this.#getTypeString()) === "module"; }',
    ],
    [
      'this.#fetchSource(url, defaultEncoding)',
      'Promise.resolve(bucle.fetchScript(url, this.#isModule, defaultEncoding))',
    ],
    ['isShadowRoot(this.getRootNode()) ? null', 'this.#isModule || $&'],
    ['runClassicScript(document, this.#result);', 'this.#result.run();'],
    ['!document._scriptingDisabled &&', '$& window === globalThis &&'],
  ],
  'xhr/XMLHttpRequest-impl.js': [
    ['require.resolve("./xhr-sync-worker.js")', 'null'],
    [/fireAnEvent\("progress"[^;]+;\s*(?=readyStateChange)/, ''],
    ['sendSyncWorkerRequest(this._serializeRequest())', 'bucle.fetchForXhrNow(this._url)'],
    [
      /for await \(const chunk of response.body\)/,
      'for (let chunk; (chunk = await response.read()); )',
    ],
  ],
  'websockets/WebSocket-impl.js': [
    ['parseURL(url);', 'parseURL(bucle.webSocketUrl(url));'],
    ['data._bytes.buffer;', 'data._bytes;'],
  ],
};

/**
 * These load resources with `await`. What follows an `await` must run with an empty stack, as a
 * browser's own code does, and not inside a microtask, so they get bucle's `Deferred` for promises.
 */
const DEFERRED = [
  'parser/html.js',
  'nodes/Document-impl.js',
  'nodes/HTMLScriptElement-impl.js',
  'nodes/HTMLLinkElement-impl.js',
  'nodes/HTMLStyleElement-impl.js',
  'nodes/HTMLFrameElement-impl.js',
  'nodes/HTMLImageElement-impl.js',
  'helpers/stylesheets.js',
  'xhr/XMLHttpRequest-impl.js',
];

/** Many generated interfaces keep something for each window in a map of this name. */
const BY_WINDOW = 'proxyHandlerCache = new WeakMap()';

/** @param {string} file @param {string} ending */
async function patch(file, ending) {
  const source = readPatched(
    file,
    [PATCHES, GROWTH_PATCHES].flatMap((each) => each[ending] ?? []),
  );
  if (!DEFERRED.includes(ending)) return source;
  const { code } = await transform(source, { supported: { 'async-await': false } });
  return `"use strict"; const Promise = bucle.Deferred; ${code}`;
}

const plugin = {
  name: 'fit-to-bucle',
  setup(build) {
    const patched = [...Object.keys({ ...PATCHES, ...GROWTH_PATCHES }), ...DEFERRED];
    const unmet = new Set([...Object.keys(REPLACED), ...patched, BY_WINDOW]);
    const endingOf = (name, endings) => {
      const ending = endings.find((each) => name === each || name.endsWith(`/${each}`));
      unmet.delete(ending);
      return ending;
    };
    build.onResolve({ filter: /./ }, ({ path: specifier, resolveDir }) => {
      const name = specifier.startsWith('.') ? path.join(resolveDir, specifier) : specifier;
      const ending = endingOf(name.replace(/\.js$/, ''), Object.keys(REPLACED));
      return ending && { path: ending, namespace: 'replaced' };
    });
    build.onLoad({ filter: /./, namespace: 'replaced' }, ({ path: ending }) => ({
      contents: REPLACED[ending],
    }));
    build.onLoad({ filter: /\.js$/ }, async ({ path: file }) => {
      const ending = endingOf(file, patched);
      return ending && { contents: await patch(file, ending) };
    });
    build.onLoad({ filter: /generated\/idl\// }, ({ path: file }) => {
      const source = fs.readFileSync(file, 'utf8');
      if (!source.includes(BY_WINDOW)) return undefined;
      unmet.delete(BY_WINDOW);
      return { contents: source.replace(BY_WINDOW, 'proxyHandlerCache = new bucle.WindowMap()') };
    });
    build.onEnd(() => ({ errors: [...unmet].map((name) => ({ text: `jsdom lacks ${name}` })) }));
  },
};

const members = [
  ...Object.entries(PARTS).map(([name, file]) => [name, path.join(jsdom, file)]),
  ...Object.entries(PACKAGES),
].map(([name, specifier]) => `${name}: require(${JSON.stringify(specifier)})`);

export default {
  stdin: {
    contents: `module.exports = (host) => { bucle = host; return { ${members} }; };`,
    resolveDir: jsdom,
  },
  banner: { js: 'let bucle;' },
  define: Object.fromEntries(GLOBALS.map((name) => [name, `bucle.${name}`])),
  // The packages' variants for Node lean on its built-ins.
  platform: 'neutral',
  mainFields: ['main'],
  minifySyntax: true,
  plugins: [plugin],
};
