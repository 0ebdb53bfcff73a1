// The global `console`, of Node threads and of pages.
import { defineLazy } from '../lazy.ts';
import { equip, methods } from './methods.ts';
import { Printer } from './printer.ts';
import { type Stream, standardSinks } from './sink.ts';

// V8's own object, whose methods for a debugger (`profile`, `timeStamp` and more) stay as they are.
export const console: Record<keyof typeof methods, (...args: unknown[]) => void> = Reflect.get(
  globalThis,
  'console',
);

equip(console, new Printer(standardSinks.stdout, standardSinks.stderr), methods);
defineLazy(console, { Console: () => load<typeof import('./class.ts')>('./class.ts').Console });
for (const [name, sink] of Object.entries(standardSinks)) {
  Object.defineProperty(console, `_${name}`, {
    get: () => sink.expose(),
    set(stream: Stream) {
      sink.stream = stream;
    },
    configurable: true,
  });
}
