// Connects the reporters that the command line names to their destinations.
import { loadPublic } from '../../../boot.ts';
import { invalidArgValue } from '../../errors.ts';
import { optionValues } from '../../launch.ts';
import { process } from '../../process/object.ts';
import { type ColorStream, wantsColor } from '../../util/colors.ts';
import type { Emit } from '../events.ts';
import type { Reporter } from './common.ts';
import { junit } from './junit.ts';
import { dot, spec } from './spec.ts';
import { tap } from './tap.ts';

type Destination = ColorStream & { write(text: string): unknown };

export const builtinReporters: Record<string, (colored: boolean) => Reporter> = {
  spec,
  tap,
  junit,
  dot,
};

function openDestination(name: string): Destination {
  if (name === 'stdout' || name === 'stderr') return process[name] as Destination;
  const fs = loadPublic('fs') as Record<string, Callback>;
  const fd = fs.openSync(name, 'w');
  return { write: (text) => fs.appendFileSync(fd, text) };
}

/** A module whose default export is a transform stream, its class, or an async generator. */
function customReporter(specifier: string, destination: Destination): Emit {
  const { PassThrough, compose } = loadPublic('stream') as Record<string, Callback>;
  const { importModule } = load<typeof import('../../modules/esm/loader.ts')>(
    '../../modules/esm/loader.ts',
  );
  const events = Reflect.construct(PassThrough, [{ objectMode: true }]);
  importModule(specifier, undefined, {})
    .then(async (namespace) => {
      const given = namespace.default as Callback;
      const reporter = given?.prototype?.pipe ? Reflect.construct(given, []) : given;
      for await (const text of compose(events, reporter) as AsyncIterable<string>)
        destination.write(text);
    })
    .catch((error: unknown) => {
      load<typeof import('../../process/report.ts')>('../../process/report.ts').printFatalError(
        error,
      );
      process.exit(1);
    });
  return (event) => {
    if (events.writableEnded) return;
    events.write(event);
    if (event.type === 'test:summary') events.end();
  };
}

export function openReporters(): Emit {
  const names = optionValues('--test-reporter');
  const places = optionValues('--test-reporter-destination');
  if (names.length === 0) names.push('spec');
  if (names.length === 1 && places.length === 0) places.push('stdout');
  if (names.length !== places.length) {
    throw invalidArgValue(
      '--test-reporter',
      names,
      "must match the number of specified '--test-reporter-destination'",
    );
  }
  const outlets = names.map((name, at): Emit => {
    const destination = openDestination(places[at]);
    if (!Object.hasOwn(builtinReporters, name)) return customReporter(name, destination);
    const reporter = builtinReporters[name](
      places[at].startsWith('std') && wantsColor(destination),
    );
    return (event) => {
      const text = reporter(event);
      if (text) destination.write(text);
    };
  });
  return (event) => {
    for (const outlet of outlets) outlet(event);
  };
}
