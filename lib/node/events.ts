import { EventEmitter } from '../internal/events/emitter.ts';

export default EventEmitter;
