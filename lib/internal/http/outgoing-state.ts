// The members that an `OutgoingMessage` keeps for itself, and the terms of its body.

export type Chunk = string | Uint8Array;
export type Encoding = string | null | undefined;

export const HIGH_WATER_MARK = Symbol('highWaterMark');
export const ERRORED = Symbol('errored');
/** Called when all is handed to the socket, and when all is written, before the listeners. */
export const ON_HANDED_OVER = Symbol('onHandedOver');
export const ON_WRITTEN = Symbol('onWritten');
export const ON_QUEUED = Symbol('onQueued');
export const NEEDS_DRAIN = Symbol('needsDrain');
export const IS_WRITTEN = Symbol('isWritten');
export const END_CALLBACKS = Symbol('endCallbacks');
export const GATHERED = Symbol('gathered');
export const CORKS = Symbol('corks');
export const BODY_SIZE = Symbol('bodySize');
export const REFUSES_STRAY_BODY = Symbol('refusesStrayBody');

export const NO_OUTPUT = Object.freeze([]) as never as never[];
