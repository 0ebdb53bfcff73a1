// Carries fetch's requests on bucle's HTTP client, behind the interface of undici's `Dispatcher`.
import { Agent, type AgentOptions } from '../http/agent.ts';
import type { IncomingMessage } from '../http/incoming.ts';
import { type ProxyEnv, proxyEnvAtLaunch } from '../http/proxy-env.ts';
import { ClientRequest } from '../http/request.ts';
import type { Wire } from '../http/wire.ts';
import { URL } from '../url/url.ts';

interface Wanted {
  origin: string;
  path: string;
  method: string;
  headers: Record<string, string>;
  body: AsyncIterable<Uint8Array> | null;
  upgrade?: string;
}

interface Handler {
  onRequestStart(transfer: Transfer): void;
  onResponseStarted(): void;
  onResponseStart(transfer: Transfer, status: number, headers: null, reason: string): void;
  onResponseData(transfer: Transfer, piece: Uint8Array): void;
  onResponseEnd(transfer: Transfer): void;
  onResponseError(transfer: Transfer, error: unknown): void;
  onRequestUpgrade(transfer: Transfer, status: number, headers: null, socket: Wire): boolean;
}

// In milliseconds, as in Node.
const CONNECT_LIMIT = 10_000;
const SILENCE_LIMIT = 300_000;
const IDLE_LIMIT = 4000;
/** These would let a program frame a message in a way that the client does not know of. */
const RESERVED_HEADERS = ['transfer-encoding', 'keep-alive', 'upgrade', 'expect'];

/** Programs tell the causes of "fetch failed" apart by undici's names and codes. */
function failure(name: string, code: string, message: string): Error {
  return Object.assign(new Error(message), { name, code: `UND_ERR_${code}` });
}

function inUndiciTerms(error: unknown): unknown {
  const { code, syscall } = Object(error);
  if (code === 'HPE_HEADER_OVERFLOW') {
    return failure('HeadersOverflowError', 'HEADERS_OVERFLOW', 'Headers Overflow Error');
  }
  const isHangUp = code === 'ECONNRESET' && syscall === undefined;
  return isHangUp ? failure('SocketError', 'SOCKET', 'other side closed') : error;
}

let proxyEnv = proxyEnvAtLaunch();
let agents: Record<string, Agent | undefined> = {};

function agentFor(protocol: string): Agent {
  if (agents[protocol]) return agents[protocol];
  const options: AgentOptions = { keepAlive: true, timeout: IDLE_LIMIT, proxyEnv };
  if (protocol === 'http:') {
    agents[protocol] = new Agent(options);
  } else {
    const { SecureAgent } =
      load<typeof import('../http/secure-agent.ts')>('../http/secure-agent.ts');
    agents[protocol] = new SecureAgent({ ...options, ALPNProtocols: ['http/1.1'] });
  }
  return agents[protocol];
}

/** Returns the proxies that were in use before. */
export function useProxies(env: ProxyEnv | undefined): ProxyEnv | undefined {
  const before = proxyEnv;
  proxyEnv = env;
  agents = {};
  return before;
}

/** One request and its response, and the controller that the handler steers it with. */
class Transfer {
  aborted = false;
  rawHeaders: string[] = [];
  #handler: Handler;
  #request: ClientRequest;
  #response: IncomingMessage | undefined;
  #isOver = false;

  constructor({ origin, path, method, headers, upgrade }: Wanted, handler: Handler) {
    const { protocol, host: authority, hostname, port } = new URL(origin);
    const agent = agentFor(protocol);
    const host = hostname.startsWith('[') ? hostname.slice(1, -1) : hostname;
    const first = { host: authority, connection: upgrade ? 'upgrade' : 'keep-alive' };
    const request = new ClientRequest({
      ...{ protocol, host, port, path, method, agent, timeout: CONNECT_LIMIT },
      headers: { ...first, ...headers, host: authority },
    });
    this.#handler = handler;
    this.#request = request;
    request.on('error', (error) => this.#fail(error));
    const reserved = RESERVED_HEADERS.find((name) => request.hasHeader(name));
    if (reserved) {
      request.destroy(failure('InvalidArgumentError', 'INVALID_ARG', `invalid ${reserved} header`));
    }
    // Unlike `http.request`, fetch keeps the case of a method that it does not know.
    request.method = method;
    request.maxHeadersCount = 0;
    request.setTimeout(SILENCE_LIMIT, () => this.#timeOut());
    request.on('response', (response) => this.#receive(response));
    if (upgrade) {
      request.setHeader('upgrade', upgrade);
      request.on('upgrade', (response, socket, first) => this.#upgrade(response, socket, first));
    }
  }

  abort(reason: unknown): void {
    this.aborted = true;
    this.#fail(reason);
  }

  pause(): void {
    this.#response?.pause();
  }

  resume(): void {
    this.#response?.resume();
  }

  start(body: Wanted['body']): void {
    this.#handler.onRequestStart(this);
    if (this.#request.destroyed) return;
    if (body === null) this.#request.end();
    else this.#upload(body).catch((error) => this.#fail(error));
  }

  async #upload(body: AsyncIterable<Uint8Array>): Promise<void> {
    const request = this.#request;
    request.useChunkedEncodingByDefault = request.strictContentLength = true;
    let wake: ((value?: unknown) => void) | undefined;
    request.on('drain', () => wake?.()).on('close', () => wake?.());
    for await (const piece of body) {
      if (!request.destroyed && !request.write(piece)) {
        await new Promise((resolve) => {
          wake = resolve;
        });
      }
      if (request.destroyed) return;
    }
    if (!request.destroyed) request.end();
  }

  #receive(response: IncomingMessage): void {
    const handler = this.#handler;
    this.#response = response;
    this.rawHeaders = response.rawHeaders;
    response.on('error', (error) => this.#fail(error));
    response.on('data', (piece) => handler.onResponseData(this, piece));
    response.on('end', () => {
      if (this.#isOver) return;
      this.#isOver = true;
      handler.onResponseEnd(this);
    });
    handler.onResponseStarted();
    handler.onResponseStart(this, response.statusCode!, null, response.statusMessage!);
  }

  #upgrade(response: IncomingMessage, socket: Wire, first: Uint8Array): void {
    this.#isOver = true;
    this.rawHeaders = response.rawHeaders;
    socket.setTimeout!(0);
    if (first.length > 0) socket.unshift(first);
    this.#handler.onRequestUpgrade(this, response.statusCode!, null, socket);
  }

  #timeOut(): void {
    const socket = this.#request.socket!;
    if (socket.connecting) {
      this.#fail(failure('ConnectTimeoutError', 'CONNECT_TIMEOUT', 'Connect Timeout Error'));
    } else if (this.#response === undefined) {
      this.#fail(failure('HeadersTimeoutError', 'HEADERS_TIMEOUT', 'Headers Timeout Error'));
    } else if (!this.#response.isPaused()) {
      this.#fail(failure('BodyTimeoutError', 'BODY_TIMEOUT', 'Body Timeout Error'));
    }
  }

  #fail(error: unknown): void {
    if (this.#isOver) return;
    this.#isOver = true;
    this.#request.destroy();
    this.#handler.onResponseError(this, this.aborted ? error : inUndiciTerms(error));
  }
}

export const dispatcher = {
  dispatch(wanted: Wanted, handler: Handler): boolean {
    new Transfer(wanted, handler).start(wanted.body);
    return true;
  },
};
