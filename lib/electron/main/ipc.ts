// `ipcMain`, and the way from a page's message to its listeners.
import { console } from '../../internal/console/global.ts';
import { EventEmitter } from '../../internal/events/emitter.ts';
import { validateFunction } from '../../internal/validate.ts';
import type { Outcome, PageNews } from '../protocol.ts';
import { ElectronEvent } from './events.ts';
import type { Renderer } from './renderer.ts';

const handlersOf = new WeakMap<IpcMain, Map<string, Callback>>();

export class IpcMain extends EventEmitter {
  constructor() {
    super();
    handlersOf.set(this, new Map());
  }

  handle = (channel: string, handler: Callback): void => {
    const handlers = handlersOf.get(this)!;
    if (handlers.has(channel)) {
      throw new Error(`Attempted to register a second handler for '${channel}'`);
    }
    validateFunction(handler, 'listener');
    handlers.set(channel, handler);
  };

  handleOnce = (channel: string, handler: Callback): void => {
    validateFunction(handler, 'listener');
    this.handle(channel, (...args) => {
      this.removeHandler(channel);
      return handler(...args);
    });
  };

  removeHandler(channel: string): void {
    handlersOf.get(this)!.delete(channel);
  }
}

export const ipcMain = new IpcMain();

interface Sender extends EventEmitter {
  id: number;
  ipc: IpcMain;
  mainFrame: { ipc: IpcMain; processId: number; routingId: number };
}

/** Whatever was thrown, the page must get an answer. */
function textOf(error: unknown): string {
  try {
    return String(error);
  } catch {
    return 'Error';
  }
}

/** `page` gives the renderer whose messages these are. Replies go there, even after a reload. */
export function ipcNews(
  sender: Sender,
  page: () => Renderer,
): Pick<PageNews, 'message' | 'invoke' | 'sendSync'> {
  const { mainFrame: senderFrame } = sender;
  const { processId, routingId: frameId } = senderFrame;
  const targets = [senderFrame.ipc, sender.ipc, ipcMain];
  const eventWith = (members: object) =>
    Object.assign(
      new ElectronEvent(),
      { type: 'frame', sender, senderFrame, processId, frameId },
      members,
    );
  const reply = (channel: string, ...args: unknown[]) => page().tell(['message', channel, args]);

  /** Says whether anyone listened. A channel may be named `error`, and must not throw then. */
  function dispatch(name: string, event: object, channel: string, args: unknown[]): boolean {
    let heard = sender.emit(name, event, channel, ...args);
    for (const target of targets) {
      if (target.listenerCount(channel) > 0) heard = target.emit(channel, event, ...args);
    }
    return heard;
  }

  return {
    message(channel, args, ports = []) {
      dispatch('ipc-message', eventWith({ reply, ports }), channel, args);
    },

    async invoke(id, channel, args) {
      const handler = targets.map((each) => handlersOf.get(each)!.get(channel)).find(Boolean);
      try {
        if (!handler) throw new Error(`No handler registered for '${channel}'`);
        const result = await handler(eventWith({}), ...args);
        page().tell(['invoked', id, [true, result]]);
      } catch (error) {
        console.error(`Error occurred in handler for '${channel}':`, error);
        page().tell(['invoked', id, [false, textOf(error)]]);
      }
    },

    sendSync(channel, args) {
      let isAnswered = false;
      const answer = (outcome: Outcome) => {
        if (!isAnswered) page().unblock(outcome);
        isAnswered = true;
      };
      const event = Object.defineProperty(eventWith({ reply, ports: [] }), 'returnValue', {
        set: (value) => answer([true, value]),
      });
      if (!dispatch('ipc-message-sync', event, channel, args)) {
        answer([false, 'the main process has no listener']);
      }
    },
  };
}
