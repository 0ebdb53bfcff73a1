// A page's `Notification`. It is always permitted, and displays nothing.
import { defineInterface } from '../../internal/web-interface.ts';
import { requireArguments } from '../../web/checks.ts';
import { defineHandlers, EventTarget, fire } from '../../web/dom/events.ts';
import { Source } from '../../web/loop/native.ts';
import { queueTask } from '../../web/loop/tasks.ts';

type Options = Record<string, unknown> | null;

export class Notification extends EventTarget {
  #isOpen = true;

  constructor(title: unknown, options: Options = null) {
    requireArguments(arguments.length, 1, 'Notification');
    super();
    const { body = '', tag = '', icon = '', lang = '', data = null, silent = null } = options ?? {};
    const texts = Object.entries({ title, body, tag, icon, lang }).map(([k, v]) => [k, `${v}`]);
    for (const [name, value] of Object.entries({ ...Object.fromEntries(texts), data, silent })) {
      Object.defineProperty(this, name, { value, enumerable: true });
    }
    queueTask(Source.dom, 'Notification', () => fire(this, 'show'));
  }

  static get permission(): string {
    return 'granted';
  }

  static async requestPermission(callback?: Callback): Promise<string> {
    await undefined;
    callback?.('granted');
    return 'granted';
  }

  close(): void {
    if (this.#isOpen) queueTask(Source.dom, 'Notification', () => fire(this, 'close'));
    this.#isOpen = false;
  }
}

defineHandlers(Notification.prototype, ['click', 'close', 'error', 'show']);
defineInterface(Notification);
