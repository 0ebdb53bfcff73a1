// The bits of a side's `flags`. One integer makes a stream cheap to build and to question.

// Both sides.
export const OBJECT_MODE = 1 << 0;
export const AUTO_DESTROY = 1 << 1;
export const EMIT_CLOSE = 1 << 2;
/** `_construct` has finished, or there is none. */
export const CONSTRUCTED = 1 << 3;
/** The call to `_read` or `_write` has not returned yet. */
export const SYNC = 1 << 4;
/** No more data is coming in. */
export const ENDED = 1 << 5;
export const ERRORED = 1 << 6;
export const ERROR_EMITTED = 1 << 7;
export const DESTROYED = 1 << 8;
export const CLOSED = 1 << 9;
export const CLOSE_EMITTED = 1 << 10;
// What was last assigned to `readable` or `writable`, if anything was.
export const SWITCHED_ON = 1 << 11;
export const SWITCHED_OFF = 1 << 12;

// The readable side.
export const END_EMITTED = 1 << 13;
/** `_read` has been called and has not pushed yet. */
export const READING = 1 << 14;
export const NEED_READABLE = 1 << 15;
export const EMITTED_READABLE = 1 << 16;
export const READABLE_LISTENING = 1 << 17;
export const DATA_LISTENING = 1 << 18;
export const RESUME_SCHEDULED = 1 << 19;
export const READING_MORE = 1 << 20;
export const DATA_EMITTED = 1 << 21;
export const MULTI_AWAIT_DRAIN = 1 << 22;
// With neither of these two, `flowing` is null.
export const FLOWING = 1 << 23;
export const HELD = 1 << 24;
// Which of `pause` and `resume` was called last, if either was.
export const PAUSED = 1 << 25;
export const RESUMED = 1 << 26;

// The writable side.
export const ENDING = 1 << 13;
export const FINAL_CALLED = 1 << 14;
export const PREFINISHED = 1 << 15;
export const FINISHED = 1 << 16;
export const NEED_DRAIN = 1 << 17;
export const DECODE_STRINGS = 1 << 18;
/** `_write` has been called and has not called back yet. */
export const WRITING = 1 << 19;
export const FLUSHING = 1 << 20;
export const CORKED = 1 << 21;
export const BACKLOGGED = 1 << 22;
export const REPORT_SCHEDULED = 1 << 23;
