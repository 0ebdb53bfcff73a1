// https://testanything.org/tap-version-13-specification.html
import { inspect } from '../../inspect.ts';
import type { Result } from '../events.ts';
import { showsDurations } from '../settings.ts';
import {
  indent,
  placeText,
  type Reporter,
  roundTime,
  summaryLines,
  withoutOwnFrames,
} from './common.ts';

const escape = (text: string) =>
  text.replace(/[\\#]/g, '\\$&').replaceAll('\n', '\\n').replaceAll('\r', '\\r');
const comment = (text: string) =>
  text
    .replace(/\n$/, '')
    .split('\n')
    .map((line) => `# ${escape(line)}\n`)
    .join('');

function yamlValue(value: unknown): string {
  if (typeof value === 'number' || typeof value === 'boolean') return String(value);
  const text = typeof value === 'string' ? value : inspect(value);
  if (!text.includes('\n')) return `'${text.replaceAll("'", "''")}'`;
  // A block that begins with a space must state its indentation.
  return `|${/^\s/.test(text) ? 2 : ''}-\n${indent(text, '  ')}`;
}

function failureFields(result: Result): object | undefined {
  const { error } = result.details;
  if (!error) return undefined;
  const { code = error.code, name, expected, actual, operator, stack } = Object(error.cause);
  const frames = withoutOwnFrames(String(stack)).match(/(?<=^ +at ).*/gm);
  return {
    location: result.file && placeText(result),
    failureType: error.failureType,
    error: error.message,
    code,
    name: name === 'Error' ? undefined : name,
    expected,
    actual,
    operator,
    stack: frames?.join('\n'),
  };
}

function resultText(result: Result): string {
  const { name, testNumber, skip, todo, details } = result;
  const mark = skip || todo;
  const directive = mark
    ? ` # ${skip ? 'SKIP' : 'TODO'}${mark === true ? '' : ` ${escape(String(mark))}`}`
    : '';
  const duration = showsDurations() ? roundTime(details.duration_ms) : undefined;
  const fields = Object.entries({
    duration_ms: duration,
    type: details.type,
    ...failureFields(result),
  })
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${yamlValue(value)}\n`);
  const block = indent(`---\n${fields.join('')}...\n`, '  ');
  return `${details.error ? 'not ok' : 'ok'} ${testNumber} - ${escape(name)}${directive}\n${block}`;
}

const textOf: Reporter = ({ type, data }) => {
  switch (type) {
    case 'test:start':
      return `# Subtest: ${escape(data.name)}\n`;
    case 'test:pass':
    case 'test:fail':
      return resultText(data);
    case 'test:plan':
      return `1..${data.count}\n`;
    case 'test:summary':
      return comment(summaryLines(data).join('\n'));
    default:
      return 'message' in data ? comment(data.message) : '';
  }
};

export function tap(): Reporter {
  let header = 'TAP version 13\n';
  return (event) => {
    const text =
      header +
      indent(textOf(event), '    '.repeat('nesting' in event.data ? event.data.nesting : 0));
    header = '';
    return text;
  };
}
