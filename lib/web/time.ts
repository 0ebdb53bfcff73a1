// The times that a page sees. They come in steps of five microseconds, the finest that the
// standard allows: https://w3c.github.io/hr-time/#dfn-coarsen-time
import { clock } from '../internal/clock.ts';
import { webLoop } from './loop/native.ts';

const STEPS_IN_MILLISECOND = 200;
const { now, peek } = clock;

const coarsen = (time: number) => Math.floor(time * STEPS_IN_MILLISECOND) / STEPS_IN_MILLISECOND;

clock.now = () => coarsen(now());

/** The present, for a stamp that the host makes. It takes no virtual time. */
export const pageTime = (): number => coarsen(peek());
export const frameTime = (): number => coarsen(webLoop.frameTime());
