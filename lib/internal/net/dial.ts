// `socket.connect`: finds the addresses to try, then tries them one after another.
import dns from '../../node/dns.ts';
import { channel } from '../diagnostics/channel.ts';
import type { LookupAddress } from '../dns/lookup.ts';
import { AbortError, codedError, invalidArgType, missingArgs } from '../errors.ts';
import { nextTick } from '../loop/ticks.ts';
import { clearTimeout, setTimeout, type Timeout } from '../loop/timers.ts';
import { timeOperation } from '../perf/operations.ts';
import { errnoError, errnoOf } from '../system-error.ts';
import {
  refuseNullBytes,
  validateBoolean,
  validateFunction,
  validateNumber,
  validateString,
} from '../validate.ts';
import {
  getDefaultAutoSelectFamily,
  getDefaultAutoSelectFamilyAttemptTimeout,
  toAttemptTimeout,
} from './family-selection.ts';
import { StreamHandle } from './handle.ts';
import { type Address, isIP, toPort } from './ip.ts';
import { type Socket, STATE, useHandle } from './socket.ts';
import { retune, UNTUNED } from './tuning.ts';

export interface ConnectOptions {
  path?: string;
  host?: string;
  port?: number | string;
  localAddress?: string;
  localPort?: number;
  family?: number | string;
  hints?: number;
  lookup?: Callback;
  autoSelectFamily?: boolean;
  autoSelectFamilyAttemptTimeout?: number;
  timeout?: number;
}

const FAMILIES = new Map<unknown, number>([
  [4, 4],
  ['IPv4', 4],
  [6, 6],
  ['IPv6', 6],
]);
const clientSockets = channel('net.client.socket');
/** The newest call of `connect` on each socket. Those before it fall silent. */
const newest = new WeakMap<Socket, Dialling>();

const invalidIp = (address: unknown) =>
  codedError(TypeError, 'ERR_INVALID_IP_ADDRESS', `Invalid IP address: ${address}`);

function addressError(errno: number, syscall: string, [, address, port]: Address): Error {
  return port > 0
    ? errnoError(errno, syscall, `${address}:${port}`, { address, port })
    : errnoError(errno, syscall, address, { address });
}

function withLocalEnd(error: Error, { localAddress, localPort }: ConnectOptions): Error {
  if (!localAddress || !localPort) return error;
  const message = `${error.message} - Local (${localAddress}:${localPort})`;
  return Object.assign(error, { message, localAddress, localPort });
}

/** Alternates between the families, beginning with that of the first address. */
function interleave(peers: Address[]): Address[] {
  const distinct = [...new Map(peers.map((peer) => [peer[1], peer])).values()];
  const [first, second = []] = Map.groupBy(distinct, ([family]) => family).values();
  const longer = first.length > second.length ? first : second;
  return longer.flatMap((_, index) => [first[index], second[index]].filter(Boolean));
}

class Dialling {
  #socket: Socket;
  #options: ConnectOptions;
  #peers: Address[] = [];
  #failures: Error[] = [];
  #attemptTimeout = 0;
  #timer: Timeout | undefined;

  constructor(socket: Socket, options: ConnectOptions) {
    this.#socket = socket;
    this.#options = options;
  }

  get #isWanted(): boolean {
    return this.#socket.connecting && newest.get(this.#socket) === this;
  }

  /** The one family that the program asked for, if it did. */
  get #family(): number | undefined {
    return FAMILIES.get(this.#options.family);
  }

  /** Checks the options, and returns what starts the work. */
  plan(): () => void {
    const { path, localAddress, localPort, port: givenPort } = this.#options;
    if (path) {
      validateString(path, 'options.path');
      return () => this.#tryInTurn([[0, path, 0]]);
    }
    const host = this.#options.host || 'localhost';
    validateString(host, 'options.host');
    refuseNullBytes(host, 'options.host');
    if (localAddress && !isIP(localAddress)) throw invalidIp(localAddress);
    if (localPort) validateNumber(localPort, 'options.localPort');
    if (localPort) toPort(localPort, 'options.localPort');
    if (givenPort !== undefined && typeof givenPort !== 'number' && typeof givenPort !== 'string') {
      throw invalidArgType('options.port', ['number', 'string'], givenPort);
    }
    const port = toPort(givenPort ?? 0);
    const selects = this.#planSelection();
    const family = isIP(host);
    if (family) return () => nextTick(() => this.#tryInTurn([[family, host, port]]));
    if (this.#options.lookup != null) validateFunction(this.#options.lookup, 'options.lookup');
    return () => this.#lookUp(host, port, selects);
  }

  #planSelection(): boolean {
    const { localAddress, autoSelectFamily, autoSelectFamilyAttemptTimeout } = this.#options;
    const wanted = autoSelectFamily ?? getDefaultAutoSelectFamily();
    validateBoolean(wanted, 'options.autoSelectFamily');
    this.#attemptTimeout = toAttemptTimeout(
      autoSelectFamilyAttemptTimeout ?? getDefaultAutoSelectFamilyAttemptTimeout(),
      'options.autoSelectFamilyAttemptTimeout',
    );
    return wanted && !this.#family && !localAddress;
  }

  #lookUp(host: string, port: number, all: boolean): void {
    const socket = this.#socket;
    const { hints, lookup } = this.#options;
    const family = this.#family ?? this.#options.family;
    const defaultHints = this.#family ? 0 : dns.ADDRCONFIG;
    const query = { family, hints: hints || defaultHints, ...(all && { all }) };
    socket._host = host;
    // Through the module, since tests and DNS caches replace `dns.lookup`.
    (lookup ?? dns.lookup)(host, query, (error: Error | null, found: unknown, kind: number) => {
      const isList = all && Array.isArray(found) && !error;
      const answers = (isList ? found : [{ address: found, family: kind }]) as LookupAddress[];
      for (const answer of answers) {
        if (this.#isWanted) socket.emit('lookup', error, answer?.address, answer?.family, host);
      }
      if (!this.#isWanted) return;
      const peers = error || this.#toPeers(answers, host, port);
      if (Array.isArray(peers)) this.#tryInTurn(peers);
      else nextTick(() => socket.destroy(peers));
    });
  }

  #toPeers(answers: LookupAddress[], host: string, port: number): Address[] | Error {
    const isAddress = (answer?: LookupAddress) =>
      typeof answer?.address === 'string' && isIP(answer.address) !== 0;
    const usable = answers.filter((each) => isAddress(each) && [4, 6].includes(each.family));
    if (usable.length > 0) {
      return interleave(usable.map(({ family, address }) => [family, address, port]));
    }
    if (!isAddress(answers[0])) return invalidIp(answers[0]?.address);
    const message = `Invalid address family: ${answers[0].family} ${host}:${port}`;
    return Object.assign(codedError(RangeError, 'ERR_INVALID_ADDRESS_FAMILY', message), {
      host,
      port,
    });
  }

  #tryInTurn(peers: Address[]): void {
    this.#peers = peers;
    if (peers.length > 1) this.#socket.autoSelectFamilyAttemptedAddresses = [];
    this.#tryNext();
  }

  #tryNext(): void {
    if (!this.#isWanted) return;
    const socket = this.#socket;
    const failures = this.#failures;
    const peer = this.#peers[failures.length];
    if (peer === undefined) {
      const { code } = failures[0] as Error & { code: string };
      const all = () => Object.assign(new AggregateError(failures), { code });
      socket.destroy(failures.length === 1 ? failures[0] : all());
      return;
    }
    const [family, host, port] = peer;
    if (family !== 0 && socket[STATE].blockList?.check(host, `ipv${family}`)) {
      const message = `IP(${host}) is blocked by net.BlockList`;
      this.#fail(peer, codedError(Error, 'ERR_IP_BLOCKED', message));
      return;
    }
    this.#announce('connectionAttempt', peer);
    if (!this.#isWanted) return;
    if (this.#peers.length > 1) socket.autoSelectFamilyAttemptedAddresses!.push(`${host}:${port}`);
    this.#attempt(peer);
  }

  #attempt(peer: Address): void {
    const { localAddress, localPort } = this.#options;
    const [family] = peer;
    const local: Address | undefined =
      family !== 0 && (localAddress || localPort)
        ? [family, localAddress || (family === 4 ? '0.0.0.0' : '::'), localPort || 0]
        : undefined;
    const timed = family === 0 ? undefined : timeOperation('net', 'connect');
    const status = this.#socket._handle!.connect(peer, local, (outcome) => {
      clearTimeout(this.#timer);
      if (!this.#isWanted) return;
      if (outcome === 0) timed?.({ host: peer[1], port: peer[2] });
      if (outcome === 0) finishConnecting(this.#socket);
      else this.#fail(peer, withLocalEnd(addressError(outcome, 'connect', peer), this.#options));
    });
    if (status < 0) {
      this.#fail(peer, addressError(status, local ? 'bind' : 'connect', local ?? peer));
    } else if (this.#failures.length + 1 < this.#peers.length) {
      this.#timer = setTimeout(() => this.#giveUp(peer), this.#attemptTimeout).unref();
    }
  }

  #giveUp(peer: Address): void {
    if (!this.#isWanted) return;
    this.#failures.push(addressError(errnoOf('ETIMEDOUT'), 'connect', peer));
    this.#announce('connectionAttemptTimeout', peer);
    this.#tryNext();
  }

  #fail(peer: Address, error: Error): void {
    this.#failures.push(error);
    this.#announce('connectionAttemptFailed', peer, error);
    this.#tryNext();
  }

  #announce(event: string, [family, host, port]: Address, ...more: unknown[]): void {
    if (family !== 0) this.#socket.emit(event, host, port, family, ...more);
  }
}

function finishConnecting(socket: Socket): void {
  newest.delete(socket);
  socket.connecting = false;
  socket._unrefTimer();
  retune(socket._handle!, UNTUNED, socket[STATE].tuning);
  socket.emit('connect');
  socket.emit('ready');
  if (socket.isPaused() || socket.destroyed) return;
  socket.read(0);
  // The stream may have asked for data before there was a handle, and will not ask again.
  if (socket.readable && !socket.errored) socket._read();
}

export function dial(socket: Socket, options: ConnectOptions, callback: Callback | null): void {
  if (clientSockets.hasSubscribers) clientSockets.publish({ socket });
  if (options.port === undefined && options.path == null) {
    throw missingArgs(['options', 'port', 'path']);
  }
  const dialling = new Dialling(socket, options);
  const start = dialling.plan();
  if (callback) socket.once('connect', callback);
  if (socket._handle && !socket.connecting) {
    socket.destroy(errnoError(errnoOf('EISCONN'), 'connect'));
    return;
  }
  if (!socket._handle) {
    // A socket that its signal has ended stays ended.
    if (socket.errored instanceof AbortError && !socket._readableState.errorEmitted) return;
    socket._undestroy();
    socket[STATE].endedByPeer = socket[STATE].resets = false;
    useHandle(socket, new StreamHandle());
  }
  newest.set(socket, dialling);
  socket.connecting = true;
  socket._unrefTimer();
  start();
}
