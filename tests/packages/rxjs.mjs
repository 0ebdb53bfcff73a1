// The order of its schedulers, and operators over timers and promises.
import {
  asapScheduler,
  asyncScheduler,
  bufferCount,
  catchError,
  concatMap,
  interval,
  lastValueFrom,
  merge,
  NEVER,
  of,
  queueScheduler,
  scheduled,
  take,
  timeout,
  toArray,
} from 'rxjs';

const show = async (source) => console.log(await lastValueFrom(source.pipe(toArray())));

await show(
  merge(
    scheduled(['async'], asyncScheduler),
    scheduled(['asap'], asapScheduler),
    scheduled(['queue'], queueScheduler),
  ),
);
await show(
  interval(1).pipe(
    take(5),
    concatMap(async (n) => n * n),
    bufferCount(2),
  ),
);
await show(
  NEVER.pipe(
    timeout(2),
    catchError((error) => of(error.name)),
  ),
);
