// The XML that CI systems read.
import type { Result } from '../events.ts';
import { describeFailure, type Reporter, summaryLines } from './common.ts';

interface Entry {
  name: string;
  results: Result[];
  xml: string[];
}

/** XML 1.0 has no way to write most control characters, such as a colour's escape. */
const legal = (text: string) =>
  text.toWellFormed().replace(/[^\t\n\r -\u{fffd}\u{10000}-\u{10ffff}]/gu, '\ufffd');
const escape = (text: string, special: RegExp) =>
  legal(text).replace(special, (sign) => `&#${sign.charCodeAt(0)};`);
const comment = (text: string) => `<!-- ${legal(text).replace(/-(?=-)/g, '- ')} -->`;

function element(name: string, attributes: object, children: string[], depth: number): string {
  const pairs = Object.entries(attributes)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => ` ${key}="${escape(String(value), /[&<>"\n]/g)}"`);
  const opening = `<${name}${pairs.join('')}`;
  if (children.length === 0) return `${opening}/>`;
  const margin = `\n${'\t'.repeat(depth)}`;
  return `${opening}>${children.map((child) => `${margin}\t${child}`).join('')}${margin}</${name}>`;
}

const timeOf = ({ details }: Result) => (details.duration_ms / 1000).toFixed(6);

function testCase(result: Result, classname: string, depth: number): string {
  const {
    name,
    file,
    skip,
    todo,
    details: { error },
  } = result;
  const children: string[] = [];
  if (skip || todo) {
    children.push(
      element('skipped', { type: skip ? 'skipped' : 'todo', message: skip || todo }, [], 0),
    );
  }
  if (error && !todo) {
    const text = escape(describeFailure(error), /[&<>]/g);
    children.push(
      element('failure', { type: error.failureType, message: error.message }, [text], depth + 1),
    );
  }
  return element('testcase', { name, time: timeOf(result), classname, file }, children, depth);
}

function testSuite(result: Result, { results, xml }: Entry, depth: number): string {
  const { error } = result.details;
  // A failure of the suite's own, such as a hook's, has no other place to show.
  if (error && error.failureType !== 'subtestsFailed') {
    results.push(result);
    xml.push(testCase(result, result.name, depth + 1));
  }
  const attributes = {
    name: result.name,
    time: timeOf(result),
    errors: 0,
    tests: results.length,
    failures: results.filter(({ details, todo }) => details.error && !todo).length,
    skipped: results.filter(({ skip, todo }) => skip || todo).length,
  };
  return element('testsuite', attributes, xml, depth);
}

export function junit(): Reporter {
  const open: Entry[] = [{ name: 'test', results: [], xml: [] }];
  return ({ type, data }) => {
    if (type === 'test:start') open.push({ name: data.name, results: [], xml: [] });
    if (type === 'test:diagnostic') open.at(-1)!.xml.push(comment(data.message));
    if (type === 'test:pass' || type === 'test:fail') {
      const own = open.pop()!;
      const { name, results, xml } = open.at(-1)!;
      results.push(data);
      xml.push(
        own.results.length > 0
          ? testSuite(data, own, open.length)
          : testCase(data, name, open.length),
      );
    }
    if (type !== 'test:summary') return '';
    const children = [...open[0].xml, ...summaryLines(data).map(comment)];
    return `<?xml version="1.0" encoding="utf-8"?>\n${element('testsuites', {}, children, 0)}\n`;
  };
}
