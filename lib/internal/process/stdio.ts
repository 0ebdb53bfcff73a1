// `process.stdin`, `process.stdout` and `process.stderr`, each made when it is first used.
import { logThrough } from '../console/sink.ts';
import type { Writable } from '../streams/types.ts';
import { process } from './object.ts';

const streams = () => load<typeof import('./standard-streams.ts')>('./standard-streams.ts');

const makers = {
  stdin: (): object => streams().openInput(),
  stdout: (): object => streams().openOutput(1),
  stderr: (): object => streams().openOutput(2),
};

export function defineStandardStreams(): void {
  for (const name of ['stdin', 'stdout', 'stderr'] as const) {
    let stream: object | undefined;
    const get = () => {
      stream ??= makers[name]();
      if (name !== 'stdin') logThrough(name, stream as Writable);
      return stream;
    };
    Object.defineProperty(process, name, { get, enumerable: true, configurable: true });
  }
  process.openStdin = () => (process.stdin as { resume(): unknown }).resume();
}
