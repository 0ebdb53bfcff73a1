// Sockets and servers that travel with a message, and the count that a server keeps of the
// connections that it has handed to children. The commands are Node's, so either end may be Node.
import { codedError } from '../errors.ts';
import { StreamHandle } from '../net/handle.ts';
import { DEFAULT_BACKLOG, ListenerHandle } from '../net/listener.ts';
import { type Borrower, Server } from '../net/server.ts';
import { invalidHandleType, Socket } from '../net/socket.ts';
import type { Internal, Messenger, SendOptions } from './messenger.ts';
import { native } from './native.ts';

type Reply = (reply: Internal | undefined) => void;

export class HandlePassing {
  #messenger: Messenger;
  /** Handles that have yet to leave, and the messages sent since the first. */
  #unsent = 0;
  #sentBehind = 0;
  /** The sending side: servers whose connections the peer has, and who waits for which reply. */
  #lenders = new Map<Server, Borrower>();
  #awaited = new Map<string, Reply[]>();
  /** The receiving side: open sockets by their server's key, and the keys to report when empty. */
  #borrowed = new Map<unknown, Set<Socket>>();
  #closingKeys = new Set<unknown>();

  constructor(messenger: Messenger) {
    this.#messenger = messenger;
  }

  /** Asked once for each message that the program sends. */
  isBacklogged(): boolean {
    return this.#unsent > 0 && ++this.#sentBehind > 1;
  }

  send(
    msg: unknown,
    sent: unknown,
    options: SendOptions,
    report: (error: Error | null) => void,
  ): void {
    const isRaw = sent instanceof StreamHandle || sent instanceof ListenerHandle;
    if (!isRaw && !(sent instanceof Socket) && !(sent instanceof Server)) {
      throw invalidHandleType();
    }
    const handle = isRaw ? sent : sent._handle;
    if (!handle || handle.fd < 0) {
      this.#messenger.write(msg, -1, report);
      return;
    }
    const server =
      sent instanceof Socket && sent.server instanceof Server ? sent.server : undefined;
    const kind = sent instanceof Socket ? 'net.Socket' : 'net.Server';
    const listening = sent instanceof ListenerHandle;
    const type = isRaw ? 'net.Native' : kind;
    this.#messenger.write(
      { cmd: 'NODE_HANDLE', type, msg, key: server?._connectionKey, listening },
      handle.fd,
      (error) => {
        if (--this.#unsent === 0) this.#sentBehind = 0;
        report(error);
      },
    );
    this.#unsent++;
    if (server) this.#lend(server);
    if (sent instanceof Socket && !options.keepOpen) giveUp(sent);
  }

  /** False if the message is not about handles. */
  receive(message: Internal): boolean {
    const { cmd, key } = message;
    if (cmd === 'NODE_HANDLE') {
      this.#receiveHandle(message);
    } else if (cmd === 'NODE_SOCKET_GET_COUNT') {
      this.#messenger.write({
        cmd: 'NODE_SOCKET_COUNT',
        key,
        count: this.#borrowed.get(key)?.size ?? 0,
      });
    } else if (cmd === 'NODE_SOCKET_NOTIFY_CLOSE') {
      this.#closingKeys.add(key);
      this.#reportIfEmpty(key);
    } else if (cmd === 'NODE_SOCKET_COUNT' || cmd === 'NODE_SOCKET_ALL_CLOSED') {
      this.#awaited.get(`${cmd} ${key}`)?.shift()?.(message);
    } else {
      // The descriptor was copied when it was sent, so its receipt changes nothing here.
      return cmd === 'NODE_HANDLE_ACK';
    }
    return true;
  }

  /** The channel has closed, so no reply will come. */
  close(): void {
    for (const [server, borrower] of this.#lenders) {
      server._workers = server._workers.filter((each) => each !== borrower);
    }
    for (const waiting of this.#awaited.values()) {
      for (const reply of waiting.splice(0)) reply(undefined);
    }
  }

  #lend(server: Server): void {
    if (this.#lenders.has(server)) return;
    const ask = (cmd: string, answer: string, reply: Reply) => {
      const key = server._connectionKey;
      const name = `${answer} ${key}`;
      this.#awaited.set(name, [...(this.#awaited.get(name) ?? []), reply]);
      this.#messenger.write({ cmd, key });
    };
    const borrower: Borrower = {
      countConnections: (callback) =>
        ask('NODE_SOCKET_GET_COUNT', 'NODE_SOCKET_COUNT', (reply) => {
          if (reply) return callback(null, reply.count as number);
          callback(
            codedError(
              Error,
              'ERR_CHILD_CLOSED_BEFORE_REPLY',
              'Child closed before reply received',
            ),
          );
        }),
      whenDrained: (callback) =>
        ask('NODE_SOCKET_NOTIFY_CLOSE', 'NODE_SOCKET_ALL_CLOSED', callback),
    };
    this.#lenders.set(server, borrower);
    server._workers.push(borrower);
  }

  #receiveHandle({ type, msg, key, listening }: Internal): void {
    const fd = native.takeAttachment(this.#messenger.handle.resource);
    this.#messenger.write({ cmd: 'NODE_HANDLE_ACK' });
    const listens = type === 'net.Server' || listening === true;
    const open = () =>
      listens ? ListenerHandle.adopt(fd, DEFAULT_BACKLOG) : StreamHandle.adopt(fd);
    const handle = fd < 0 ? fd : open();
    let received: unknown;
    if (typeof handle === 'number') received = undefined;
    else if (type === 'net.Native') received = handle;
    else if (handle instanceof ListenerHandle) received = new Server().listen(handle);
    else received = this.#borrow(new Socket({ handle }), key);
    this.#messenger.deliver(msg, received);
  }

  #borrow(socket: Socket, key: unknown): Socket {
    const sockets = this.#borrowed.get(key) ?? new Set();
    this.#borrowed.set(key, sockets.add(socket));
    return socket.once('close', () => {
      sockets.delete(socket);
      this.#reportIfEmpty(key);
    });
  }

  #reportIfEmpty(key: unknown): void {
    if (this.#borrowed.get(key)?.size || !this.#closingKeys.delete(key)) return;
    this.#messenger.write({ cmd: 'NODE_SOCKET_ALL_CLOSED', key });
  }
}

/** The connection lives on in the other process, so the socket falls silent rather than closes. */
function giveUp(socket: Socket): void {
  socket.setTimeout(0);
  socket._handle!.close();
  socket._handle = null;
  socket._server?._connectionClosed();
  socket._server = null;
}
