// As much of jsdom's objects as the host uses. jsdom keeps two for each DOM object: the wrapper
// that the page sees, and the implementation behind it. The host works on implementations, which
// the page cannot tamper with.

export interface EventImpl {
  type: string;
  isTrusted: boolean;
  timeStamp: number;
  currentTarget: object;
}

export interface TargetImpl {
  _dispatch(event: EventImpl): boolean;
  _setEventHandlerFor(type: string, handler: unknown): void;
}

export interface SignalImpl extends TargetImpl {
  aborted: boolean;
  reason: unknown;
  _addAlgorithm(onAbort: () => void): void;
  _removeAlgorithm(onAbort: () => void): void;
}

/** A `MutationObserver`'s interest in one node. */
export interface Registration {
  observer: object;
  options: { subtree?: boolean };
  source?: Registration;
}

export interface NodeImpl extends TargetImpl {
  nodeType: number;
  nodeName: string;
  isConnected: boolean;
  textContent: string;
  parentNode: NodeImpl | null;
  parentElement: ElementImpl | null;
  firstChild: NodeImpl | null;
  lastChild: NodeImpl | null;
  previousSibling: NodeImpl | null;
  nextSibling: NodeImpl | null;
  sourceCodeLocation?: { startLine: number; startCol: number };
  /** Of a shadow root. */
  host?: ElementImpl;
  _ownerDocument: DocumentImpl;
  _registeredObserverList: Registration[] | null;
  contains(node: NodeImpl): boolean;
  querySelector(selector: string): ElementImpl | null;
  _descendantsToArray(wanted: (node: NodeImpl) => boolean): ElementImpl[];
}

export interface ElementImpl extends NodeImpl {
  localName: string;
  lastElementChild: ElementImpl | null;
  previousElementSibling: ElementImpl | null;
  _shadowRoot: NodeImpl | null;
  getAttribute(name: string): string | null;
  hasAttribute(name: string): boolean;
  setAttribute(name: string, value: string): void;
  removeAttribute(name: string): void;
  matches(selector: string): boolean;
  closest(selector: string): ElementImpl | null;
  append(...children: unknown[]): void;
}

export interface DocumentImpl extends NodeImpl {
  URL: string;
  readyState: string;
  documentElement: ElementImpl | null;
  body: ElementImpl | null;
  activeElement: ElementImpl | null;
  _URL: object;
  _encoding: string;
  _defaultView: WindowInternals;
  baseURLSerialized(): string;
  createElement(name: string): ElementImpl;
  _startParsingSession(): { parse(markup: string): void };
  _getInclusiveDescendantDocuments(): DocumentImpl[];
  _runResizeSteps(): void;
  _evaluateMediaQueriesAndReportChanges(): void;
  _clearBaseURLCache(): void;
  _clearStyleCache(): void;
  _clearStyleSheetCache(): void;
  _updateTargetElement(): void;
}

export interface WindowInternals {
  _document: DocumentImpl;
  _renderingScheduler: object;
  _sessionHistory: { currentEntry: { url: object } };
  _finishRenderingUpdate(now: number): void;
}

export interface BlobImpl {
  type: string;
  name?: string;
  lastModified?: number;
  _bytes: Uint8Array;
}

/** A generated module that makes and checks the objects of one interface. */
export interface Interface<Impl = unknown> {
  is(value: unknown): boolean;
  convert(window: object, value: unknown, options: { context: string }): Impl;
  create(window: object, args?: unknown[], data?: object): object;
  createImpl(window: object, args?: unknown[], data?: object): Impl;
}

export interface HeaderList extends Iterable<[string, string]> {
  get(name: string): string | null;
}

/** What tools/lib/packages/jsdom.mjs exposes. */
export interface Jsdom {
  windows: { createWindow(options: object): WindowInternals };
  interfaces: { getInterfaceWrapper<Impl>(name: string): Interface<Impl> };
  wrappers: {
    tryImplForWrapper<Impl = TargetImpl>(wrapper: unknown): Impl;
    tryWrapperForImpl<Wrapper = object>(impl: unknown): Wrapper;
  };
  eventHandlerType: Interface;
  events: {
    fireAnEvent(type: string, target: object, kind?: Interface, init?: object): boolean;
  };
  handlers: {
    setupForSimpleEventAccessors(prototype: object, types: string[]): void;
    getCurrentEventHandlerValue(target: TargetImpl, type: string): unknown;
  };
  elements: { implementation: { prototype: ElementImpl } };
  htmlElements: { implementation: { prototype: ElementImpl } };
  focusing: {
    isFocusableAreaElement(element: ElementImpl): boolean;
    focusingSteps(target: NodeImpl, fallback?: NodeImpl): void;
  };
  forms: {
    isDisabled(element: ElementImpl): boolean;
    isSubmitButton(element: ElementImpl): boolean;
  };
  /** The declaration blocks that apply to an element, each followed by its weight. */
  cascade: { matchedBlocks(element: ElementImpl): unknown[] };
  styles: { getComputedStylePropertyValue(element: ElementImpl, property: string): string };
  environment: { getScreenSize(): { width: number; height: number } };
  headerLists: { fromJSON(headers: Record<string, string>): HeaderList };
  multipart: {
    serializeEntryList(entries: unknown): { boundary: Uint8Array; outputChunks: Uint8Array[] };
  };
  urls: { parseURL(url: string): object };
  dataUrls(url: string): { mimeType: object; body: Uint8Array } | null;
  cookies: { CookieJar: new (store: null, options: object) => object };
  sniffEncoding(bytes: Uint8Array, options: { defaultEncoding: string }): string;
  encodings: { getBOMEncoding(bytes: Uint8Array): string | null };
}
