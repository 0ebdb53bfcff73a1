// Many test files at once: `bucle test`, and `run` of `node:test`.
import os from '../../node/os.ts';
import stream from '../../node/stream.ts';
import { clock } from '../clock.ts';
import type { CodedError } from '../errors.ts';
import { hasOption, launch, option } from '../launch.ts';
import { writeFully } from '../output.ts';
import { process } from '../process/object.ts';
import { type Signal, validateAbortSignal, validateArray, validateObject } from '../validate.ts';
import { findTestFiles, shardOf } from './discover.ts';
import { type Emit, Tally, type TestEvent } from './events.ts';
import { openReporters } from './reporters/open.ts';
import { type FileSettings, runTestFile } from './run-file.ts';
import { patternsOf } from './settings.ts';

interface RunOptions {
  files?: string[];
  globPatterns?: string[];
  cwd?: string;
  concurrency?: number | boolean;
  timeout?: number;
  only?: boolean;
  forceExit?: boolean;
  testNamePatterns?: string | RegExp | (string | RegExp)[];
  testSkipPatterns?: string | RegExp | (string | RegExp)[];
  execArgv?: string[];
  argv?: string[];
  env?: object;
  shard?: { index: number; total: number };
  signal?: Signal;
  setup?: Callback;
}

const EXIT_WRONG_CALL = 2;
const RUNNER_OPTIONS = /^(?:command|--explore|--test(?:-reporter.*|-concurrency|-shard)?)$/;
const SEARCH_OPTIONS = /^--(?:runs|seed|jobs|shard|latency|allow-outside)$/;

/** Resolves to whether all passed. A file's events wait until the files before it have ended. */
async function runFiles(
  files: string[],
  concurrency: number,
  settings: FileSettings,
  emit: Emit,
): Promise<boolean> {
  const start = clock.now();
  const tally = new Tally(emit);
  const runs = files.map((file) => ({ file, held: [] as TestEvent[], ended: false }));
  let shown = 0;
  const release = () => {
    for (; shown < runs.length; shown++) {
      for (const event of runs[shown].held.splice(0)) tally.emit(event);
      if (!runs[shown].ended) return;
    }
  };
  const queue = runs.values();
  const work = async () => {
    for (const each of queue) {
      await runTestFile(each.file, settings, (event) => {
        each.held.push(event);
        release();
      });
      each.ended = true;
      release();
    }
  };
  await Promise.all(Array.from({ length: Math.min(concurrency, files.length) }, work));
  tally.finish(clock.now() - start);
  return tally.success;
}

/** Everything that can be wrong with the command line shows here, before any file runs. */
function readCommandLine() {
  const explore = hasOption('--explore');
  const given = launch().options.filter(([name]) => !RUNNER_OPTIONS.test(name));
  const stray = !explore && given.find(([name]) => SEARCH_OPTIONS.test(name));
  if (stray) throw new Error(`${stray[0]} needs --explore`);
  patternsOf('--test-name-pattern');
  patternsOf('--test-skip-pattern');
  const flags = given
    .filter(([name]) => !(explore && name === '--clock'))
    .map(([name, value]) => (value === '' ? name : `${name}=${value}`));
  const [index, total] = (option('--test-shard') ?? '1/1').split('/').map(Number);
  const cwd = process.cwd();
  const settings = {
    before: explore ? ['explore', ...flags] : flags,
    after: [],
    explore,
    cwd,
    env: process.env,
  };
  return {
    files: shardOf(findTestFiles(launch().args, cwd), index, total),
    settings,
    emit: openReporters(),
  };
}

export async function runTestCommand(): Promise<void> {
  let command: ReturnType<typeof readCommandLine>;
  try {
    command = readCommandLine();
  } catch (error) {
    writeFully(2, `bucle test: ${(error as CodedError).message}\n`);
    process.exitCode = EXIT_WRONG_CALL;
    return;
  }
  const { files, settings, emit } = command;
  // A search uses every core by itself.
  const concurrency =
    Number(option('--test-concurrency')) || (settings.explore ? 1 : os.availableParallelism());
  if (!(await runFiles(files, concurrency, settings, emit))) process.exitCode = 1;
}

export function run(options: RunOptions = {}): object {
  validateObject(options, 'options');
  const {
    cwd = process.cwd(),
    env = process.env,
    execArgv = [],
    argv = [],
    shard,
    signal,
    concurrency,
  } = options;
  const names = options.files ?? options.globPatterns ?? [];
  validateArray(names, 'options.files');
  validateAbortSignal(signal, 'options.signal');
  const each = (flag: string, values: unknown) =>
    [values || []].flat().map((value) => (value === true ? flag : `${flag}=${value}`));
  const before = [
    ...execArgv,
    ...each('--test-name-pattern', options.testNamePatterns),
    ...each('--test-skip-pattern', options.testSkipPatterns),
    ...each('--test-timeout', options.timeout !== Infinity && options.timeout),
    ...each('--test-only', options.only),
    ...each('--test-force-exit', options.forceExit),
  ];
  const found = options.files?.length === 0 ? [] : findTestFiles(names, cwd);
  const files = shardOf(found, shard?.index ?? 1, shard?.total ?? 1);
  const events = new stream.Readable({ objectMode: true, read() {} });
  const emit: Emit = (event) => {
    events.emit(event.type, event.data);
    events.push(event);
  };
  const width = concurrency === true ? os.availableParallelism() : concurrency || 1;
  Promise.resolve(options.setup?.(events))
    .then(() =>
      runFiles(files, width, { before, after: argv, explore: false, cwd, env, signal }, emit),
    )
    .then(
      () => events.push(null),
      (error) => events.destroy(error),
    );
  return events;
}
