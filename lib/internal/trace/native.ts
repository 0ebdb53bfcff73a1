// The recorder, in src/trace. A cause names a task, and zero names none.

export const recorder = binding<{
  /** The next task to be scheduled will run `callback`. */
  expect(callback: Callback, delay: number): void;
  queue(callback: Callback, isTick: boolean): number;
  begin(cause: number, isTick: boolean): void;
  cancel(cause: number): void;
  /** The stack says which API made the reaction, unless it `isThen`. */
  addReaction(settled: boolean, isThen: boolean): number;
  beginReaction(cause: number, settledIn: number): void;
  /** With no handler, the reaction only passes the outcome on. */
  nameReaction(handler: Callback | undefined): void;
  /** The running reaction has returned a thenable. */
  addAdoption(): number;
  /** A promise that was made in step `by`, and for which `waiter` waits, has a thenable. */
  addPastAdoption(by: number, waiter: number): number;
  beginAdoption(cause: number): void;
  isRejected(promise: object): boolean;
  endStep(): void;
  latestStep(): number;
  /** A page's host calls `callback`, or with none runs a script, on an empty stack. */
  enterPage(callback: Callback | undefined): void;
  /** The running step if the user's code is on the stack, or else `NONE`. */
  userStep(): number;
  noteChange(
    step: number,
    painted: boolean,
    undone: boolean,
    type: string,
    target: string,
    name: string,
    before: string | undefined,
    after: string | undefined,
  ): void;
  place(script: string, line: number, column: number): number;
  intern(text: string): number;
  /** A built-in is about to call `callback`. */
  noteCallback(callback: Callback): void;
  noteSource(start: number, isModule: boolean): void;
  noteCall(push: boolean, name: number, place: number): void;
  noteError(message: string, place: number): void;
}>('trace');

export const NONE = -1;
