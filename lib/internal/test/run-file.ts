// One test file in a process of its own, as a series of events.
import childProcess from '../../node/child_process.ts';
import { clock } from '../clock.ts';
import { relative } from '../path/posix.ts';
import { process } from '../process/object.ts';
import type { Signal } from '../validate.ts';
import { type Emit, type TestEvent, type TestFailure, testFailure } from './events.ts';
import { CHILD_VARIABLE } from './settings.ts';
import { readLine } from './wire.ts';

export interface FileSettings {
  /** What goes before the file on bucle's command line, and what goes after it. */
  before: string[];
  after: string[];
  /** The file is searched for races, and counts as one test. */
  explore: boolean;
  cwd: string;
  env: object;
  signal?: Signal;
}

interface Output extends AsyncIterable<string> {
  setEncoding(name: string): Output;
}

async function eachLine(output: Output, onLine: (line: string) => void): Promise<void> {
  let rest = '';
  for await (const chunk of output.setEncoding('utf8')) {
    const lines = chunk.split(/(?<=\n)/);
    lines[0] = rest + lines[0];
    rest = chunk.endsWith('\n') ? '' : lines.pop()!;
    for (const line of lines) onLine(line);
  }
  if (rest) onLine(`${rest}\n`);
}

/** Passes on a file's events, and fills in what a file that ends badly leaves unsaid. */
class FileEvents {
  readonly #emit: Emit;
  readonly #file: string;
  /** Tests that have started and not ended, outermost first. */
  readonly #unfinished: string[] = [];
  results = 0;
  failures = 0;
  summarized = false;

  constructor(file: string, emit: Emit) {
    this.#file = file;
    this.#emit = emit;
  }

  relay(event: TestEvent): void {
    if (event.type === 'test:summary') this.summarized = true;
    if (event.type === 'test:summary' || (event.type === 'test:plan' && event.data.nesting === 0))
      return;
    if (event.type === 'test:start') this.#unfinished.push(event.data.name);
    if (event.type === 'test:pass' || event.type === 'test:fail') {
      this.#unfinished.pop();
      this.results++;
      if (event.type === 'test:fail' && !event.data.todo) this.failures++;
    }
    this.#emit(event);
  }

  print(type: 'test:stdout' | 'test:stderr', message: string): void {
    if (message) this.#emit({ type, data: { file: this.#file, message } });
  }

  #end(error: TestFailure | undefined, duration: number): void {
    const nesting = this.#unfinished.length - 1;
    const details = { duration_ms: duration, type: 'test' as const, error };
    const data = {
      name: this.#unfinished[nesting],
      nesting,
      testNumber: 1,
      details,
      file: this.#file,
    };
    this.relay({ type: error ? 'test:fail' : 'test:pass', data });
  }

  /** The file itself counts as a test if it has no others, or if none of them explains `fault`. */
  close(name: string, fault: string | undefined, duration: number): void {
    while (this.#unfinished.length > 0) {
      this.#end(
        testFailure(
          `the process ended during this test${fault ? `: ${fault}` : ''}`,
          'testCodeFailure',
        ),
        0,
      );
    }
    if (fault ? this.failures > 0 && this.summarized : this.results > 0) return;
    this.relay({ type: 'test:start', data: { name, nesting: 0, file: this.#file } });
    this.#end(fault ? testFailure(fault, 'testCodeFailure') : undefined, duration);
  }
}

export async function runTestFile(file: string, settings: FileSettings, emit: Emit): Promise<void> {
  const { before, after, explore, cwd, signal } = settings;
  const start = clock.now();
  const events = new FileEvents(file, emit);
  const name = relative(cwd, file);
  const env = { ...settings.env, ...(!explore && { [CHILD_VARIABLE]: '1' }) };
  const args = [...before, name.startsWith('-') ? file : name, ...after];
  const child = childProcess.spawn(process.execPath, args, {
    cwd,
    env,
    signal,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [fault] = await Promise.all([
    new Promise<string | undefined>((resolve) => {
      child.on('error', (error: Error) => resolve(error.message));
      child.on('exit', (code: number | null, ending: string | null) => {
        if (code === 0) resolve(undefined);
        else if (explore && code === 1) resolve('the search found a failing order');
        else resolve(`the process ended with ${ending ?? `exit code ${code}`}`);
      });
    }),
    eachLine(child.stdout as unknown as Output, (line) => {
      const [text, event] = readLine(line);
      events.print('test:stdout', text);
      if (event) events.relay(event);
    }),
    eachLine(child.stderr as unknown as Output, (line) => events.print('test:stderr', line)),
  ]);
  events.close(name, fault, clock.now() - start);
}
