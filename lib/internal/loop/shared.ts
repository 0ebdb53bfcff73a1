// The numbers that JavaScript writes and the loop reads. src/node/steps.h has the same layout.
export const IMMEDIATES_QUEUED = 0;
export const IMMEDIATES_REFERENCED = 1;
export const TICKS_WAITING = 2;
export const REJECTIONS_WAITING = 3;
export const counts = new Int32Array(new ArrayBuffer(4 * Int32Array.BYTES_PER_ELEMENT));

export const nativeLoop = binding<{
  share(counts: ArrayBuffer): void;
  stepAfterThrow(inTick: boolean): number;
  checkpointAndStep(): number;
  /** Arms a referenced timeout that counts from now, and returns its slot. */
  arm(duration: number): number;
  armFrom(start: number, duration: number, referenced: boolean, repeats: boolean): number;
  timerStart(): number;
  restart(slot: number, inTimer: boolean): void;
  cancel(slot: number, inTimer: boolean): void;
  cancelRunning(): void;
  setReferenced(slot: number, referenced: boolean): void;
  activeResources(): string[];
}>('loop');
