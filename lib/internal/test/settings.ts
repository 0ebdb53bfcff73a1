// The test options of the command line.
import { invalidArgValue } from '../errors.ts';
import { option, optionValues } from '../launch.ts';

/** Set for a file that `bucle test` runs, which then sends its events to the runner. */
export const CHILD_VARIABLE = 'BUCLE_TEST_CHILD';

/** Each is a regular expression, with or without its slashes and flags. */
export function patternsOf(name: string): RegExp[] {
  return optionValues(name).map((text) => {
    const [, source = text, flags] = /^\/(.*)\/([a-z]*)$/s.exec(text) ?? [];
    try {
      return new RegExp(source, flags);
    } catch (error) {
      throw invalidArgValue(name, text, `is not valid. ${(error as Error).message}`);
    }
  });
}

/** A search tells outcomes apart by their output, so that must not hold times. */
export const showsDurations = (): boolean => !['explore', 'replay'].includes(option('command')!);
