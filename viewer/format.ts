// A trace's JSON, version 1. docs/tracing.md explains it in words.
//
// A later release may add fields, and values to the string unions, without changing the version.
// A reader ignores fields that it does not know, and shows such values as they are.

/** Rows stored by column: row `i` of `steps` is `steps.thread[i]`, `steps.start[i]` and so on. */
export type Table<Row> = { [Column in keyof Row]: Row[Column][] };

/** The index of a row, or -1 for none. The name says in which table. */
export type StepRef = number;
export type TaskRef = number;
export type PlaceRef = number;
export type SourceRef = number;
export type ThreadRef = number;
/** An index into `Run.strings`, whose first entry is the empty string. */
export type StringRef<_Text extends string = string> = number;

/** Microseconds on the program's clock, since the program started. It may have a fraction. */
export type Micros = number;

export interface Trace {
  format: 'bucle-trace';
  version: 1;
  run: Run;
  /** The natural order of the same program, if `run` is a replay of another order. */
  compare?: Run;
}

export interface Run {
  /** The file and its arguments. */
  command: string[];
  clock: 'real' | 'virtual';
  /** The token, if the run is a replay. */
  replay?: string;
  end: End;
  /** The first is the main thread. */
  threads: Thread[];
  sources: Source[];
  strings: string[];
  places: Table<Place>;
  /** The steps of all threads, in the order in which they began. */
  steps: Table<Step>;
  tasks: Table<Task>;
  /** These three are sorted by step, and then by when they happened. */
  output: Table<Output>;
  changes: Table<Change>;
  /** Empty without `--calls`. */
  calls: Table<Call>;
  /** Empty unless the run outgrew the limit. At most one for each thread. */
  gaps: Gap[];
  /** The tables that outgrew a limit of their own, and so lack rows of steps that were kept. */
  truncated?: ('tasks' | 'output' | 'changes' | 'calls')[];
}

export interface End {
  /** `exit` is an empty loop or `process.exit`, `error` an uncaught error, `limit` is `--for`. */
  reason: 'exit' | 'error' | 'signal' | 'limit';
  exitCode: number;
  time: Micros;
  /** The error's first line, or the signal's name. */
  message?: string;
  /** Where the error was thrown. */
  place?: PlaceRef;
}

export interface Thread {
  /** `main`, or the name of a worker or window. */
  name: string;
  loop: 'node' | 'browser';
}

/** A file as its author wrote it, before types were stripped or a bundler ran. */
export interface Source {
  /** Relative to the working directory if it lies below it. */
  name: string;
  /** Absent if it cannot be read, is too large or belongs to a package. */
  text?: string;
}

export interface Place {
  source: SourceRef;
  /** Both count from 1. */
  line: number;
  column: number;
}

export type Kind =
  | 'script'
  | 'timer'
  | 'immediate'
  | 'tick'
  | 'microtask'
  | 'io'
  | 'event'
  | 'frame'
  | 'idle'
  | 'message';

export type NodePhase = 'main' | 'timers' | 'pending' | 'poll' | 'check' | 'close';
export type TaskSource =
  'main' | 'timers' | 'input' | 'messages' | 'network' | 'dom' | 'scheduler' | 'idle';
/** In the order in which a frame takes them. */
export type RenderingStep =
  | 'resize'
  | 'scroll'
  | 'media-queries'
  | 'animations'
  | 'frame-callbacks'
  | 'layout'
  | 'intersections'
  | 'paint';
export type Phase = NodePhase | TaskSource | RenderingStep;

/**
 * One stretch of JavaScript from an empty stack to an empty stack. The steps of one thread never
 * overlap. A tick or a microtask has the phase of the task that it follows.
 */
export interface Step {
  thread: ThreadRef;
  phase: StringRef<Phase>;
  kind: StringRef<Kind>;
  /** The function that ran. Empty if it has no name, and in brackets if it is a description. */
  name: StringRef;
  /** Where that function begins, or the `await` after which it goes on. */
  place: PlaceRef;
  /** What asked for this step, and so who did and from which line. None for the main script. */
  task: TaskRef;
  start: Micros;
  ran: Micros;
  /** From when the task was queued, or from the end of its previous step, until `start`. */
  waited: Micros;
  /**
   * 1 if the step is folded: only built-ins are known to have run, nothing was printed or painted,
   * and the same holds for the ticks and microtasks that follow it.
   */
  builtin: 0 | 1;
}

/**
 * Work that was asked for: a timer, a tick, a promise reaction, an open socket. `kind` says in
 * which queue it waits. Most bring one step. An interval or a socket brings many.
 *
 * A task is in its queue after step `s`, and so before step `s + 1`, if `queued <= s < left`.
 * Tasks that wait together stand in the order of `left`, and then of their rows. A promise
 * reaction waits for its promise after step `s` if `by <= s < queued`.
 */
export interface Task {
  /** Whose queue holds it. A message's `by` may be a step of another thread. */
  thread: ThreadRef;
  kind: StringRef<Kind>;
  /** The API, such as `setTimeout`, `nextTick`, `then`, `await`, `fs.open` or `postMessage`. */
  api: StringRef;
  /** The function that it is to run. Empty if that is unknown. */
  name: StringRef;
  /** The step that asked for it, and the user's line that did. */
  by: StepRef;
  from: PlaceRef;
  /**
   * The step that put it in its queue. That is `by`, except for a promise reaction, which the step
   * that settles the promise queues. The number of steps if that never happened.
   */
  queued: StepRef;
  /** The last step that it brought, or the one that cancelled it. Else the number of steps. */
  left: StepRef;
  /** A timer's delay in milliseconds, or -1. */
  delay: number;
  /** 1 if the built-ins asked for it for their own ends. */
  builtin: 0 | 1;
}

export interface Output {
  step: StepRef;
  /** 1 is standard output, 2 is standard error. */
  stream: 1 | 2;
  /** One write, with its line ends. Untrusted: show it as text. */
  text: string;
  /** The user's line that wrote it. */
  place: PlaceRef;
}

/** A change to a page's DOM or style, and what the next frame made of it. */
export interface Change {
  /** The step that made it. */
  step: StepRef;
  /** The `paint` step of the next frame, if there was one. */
  frame: StepRef;
  /** 1 if a later change undid or replaced it before that frame, so that nobody saw it. */
  undone: 0 | 1;
  type: 'added' | 'removed' | 'text' | 'attribute' | 'style';
  /** The element, as a selector such as `div#box`. */
  target: string;
  /** The attribute or the style property, or the node that was added or removed. */
  name: string;
  /** Null if the attribute or property was absent. */
  before: string | null;
  after: string | null;
}

/** A push on the call stack or a pop from it. Each step starts and ends with an empty stack. */
export interface Call {
  step: StepRef;
  /** 1 for a push, 0 for a pop. An `await` or a `yield` pops, and going on from it pushes. */
  push: 0 | 1;
  name: StringRef;
  place: PlaceRef;
  /** How many rows of `output` of this step came before it. */
  printed: number;
}

/** Steps that were dropped. A reference to one of them is -1. */
export interface Gap {
  thread: ThreadRef;
  /** The thread's first step after the gap. */
  before: StepRef;
  steps: number;
}
