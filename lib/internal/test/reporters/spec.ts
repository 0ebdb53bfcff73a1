// The reporters for people: `spec`, and the terse `dot`.
import { relative } from '../../path/posix.ts';
import type { Result } from '../events.ts';
import { showsDurations } from '../settings.ts';
import {
  describeFailure,
  indent,
  placeText,
  type Reporter,
  roundTime,
  summaryLines,
} from './common.ts';

const COLORS = { red: 31, green: 32, yellow: 33, blue: 34, gray: 90 };
const DOTS_IN_A_ROW = 80;
type Paint = (color: keyof typeof COLORS, text: string) => string;

const painter =
  (colored: boolean): Paint =>
  (color, text) =>
    colored ? `\u001b[${COLORS[color]}m${text}\u001b[39m` : text;

function resultLine({ name, skip, todo, details }: Result, paint: Paint): string {
  const time = showsDurations() ? paint('gray', ` (${roundTime(details.duration_ms)}ms)`) : '';
  const reason =
    [skip, todo].find((mark) => typeof mark === 'string') ?? (skip ? 'SKIP' : todo && 'TODO');
  const rest = `${time}${reason ? ` # ${reason}` : ''}`;
  if (details.error)
    return (todo ? paint('yellow', `⚠ ${name}`) : paint('red', `✖ ${name}`)) + rest;
  return (skip ? paint('gray', `﹣ ${name}`) : paint('green', `✔ ${name}`)) + rest;
}

function failureList(results: Result[], paint: Paint): string {
  const entries = results
    .filter(({ details }) => details.error!.failureType !== 'subtestsFailed')
    .map((result) => {
      const place = result.file
        ? `test at ${placeText({ ...result, file: relative('', result.file) })}\n`
        : '';
      return `\n${place}${resultLine(result, paint)}\n${indent(describeFailure(result.details.error!), '  ')}\n`;
    });
  return entries.length > 0 ? `\n${paint('red', '✖ failing tests:')}\n${entries.join('')}` : '';
}

export function spec(colored: boolean): Reporter {
  const paint = painter(colored);
  const failures: Result[] = [];
  const line = (nesting: number, text: string) => `${'  '.repeat(nesting)}${text}\n`;
  const note = (nesting: number, text: string) => line(nesting, paint('blue', `ℹ ${text}`));
  // A test gets a heading only once a subtest starts.
  let heading = '';
  return ({ type, data }) => {
    switch (type) {
      case 'test:start': {
        const above = heading;
        heading = line(data.nesting, `▶ ${data.name}`);
        return above;
      }
      case 'test:pass':
      case 'test:fail':
        heading = '';
        if (type === 'test:fail') failures.push(data);
        return line(data.nesting, resultLine(data, paint));
      case 'test:diagnostic':
        return note(data.nesting, data.message);
      case 'test:stdout':
      case 'test:stderr':
        return data.message;
      case 'test:summary':
        return (
          summaryLines(data)
            .map((text) => note(0, text))
            .join('') + failureList(failures, paint)
        );
      default:
        return '';
    }
  };
}

export function dot(colored: boolean): Reporter {
  const paint = painter(colored);
  const failures: Result[] = [];
  let count = 0;
  return ({ type, data }) => {
    if (type === 'test:summary') return `\n${failureList(failures, paint)}`;
    if (type !== 'test:pass' && type !== 'test:fail') return '';
    if (type === 'test:fail') failures.push(data);
    const mark = type === 'test:fail' ? paint('red', 'X') : paint('green', '.');
    return ++count % DOTS_IN_A_ROW === 0 ? `${mark}\n` : mark;
  };
}
