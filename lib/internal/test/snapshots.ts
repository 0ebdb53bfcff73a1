// `t.assert.snapshot` and `t.assert.fileSnapshot`, in files that Node can read too.
import fs from '../../node/fs.ts';
import { assertions } from '../assert/assertions.ts';
import { nativeScripts } from '../engine/scripts.ts';
import { codedError } from '../errors.ts';
import { hasOption } from '../launch.ts';
import { readTextIfPresent } from '../modules/files.ts';
import { dirname } from '../path/posix.ts';
import { process } from '../process/object.ts';
import { validateArray, validateFunction, validateObject, validateString } from '../validate.ts';

type Options = { serializers?: Callback[] };

let defaultSerializers: Callback[] = [(value) => JSON.stringify(value, null, 2)];
let resolvePath: Callback = (file) => file && `${file}.snapshot`;
let stored: Record<string, string> | undefined;
const uses = new Map<string, number>();
const updating = () => hasOption('--test-update-snapshots');

function validateSerializers(value: unknown, name: string): asserts value is Callback[] {
  validateArray(value, name);
  for (const [at, each] of value.entries()) validateFunction(each, `${name}[${at}]`);
}

export const snapshotSettings = {
  setDefaultSnapshotSerializers(serializers: unknown): void {
    validateSerializers(serializers, 'serializers');
    defaultSerializers = [...serializers];
  },
  setResolveSnapshotPath(resolver: unknown): void {
    validateFunction(resolver, 'fn');
    resolvePath = resolver;
  },
};

function serialize(value: unknown, options: Options = {}): string {
  validateObject(options, 'options');
  const { serializers = defaultSerializers } = options;
  validateSerializers(serializers, 'options.serializers');
  return String(serializers.reduce((result, step) => step(result), value));
}

function missing(what: string): Error {
  return codedError(
    Error,
    'ERR_INVALID_STATE',
    `There is no snapshot ${what}. Run with --test-update-snapshots to make it.`,
  );
}

function save(path: string, text: string): void {
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, text);
}

function openStore(path: string): Record<string, string> {
  const entries: Record<string, string> = Object.create(null);
  if (updating()) {
    const quote = (text: string) => `\`${text.replace(/[\\`]|\$\{/g, '\\$&')}\``;
    const line = (key: string) => `exports[${quote(key)}] = ${quote(entries[key])};\n`;
    process.on('exit', () => save(path, Object.keys(entries).sort().map(line).join('\n')));
  } else
    nativeScripts.compileFunction(readTextIfPresent(path) ?? '', [path], ['exports'])[0](entries);
  return entries;
}

export function matchSnapshot(testName: string, value: unknown, options?: Options): void {
  const text = `\n${serialize(value, options)}\n`;
  const path = resolvePath(process.argv[1]);
  validateString(path, 'snapshot path');
  stored ??= openStore(path);
  uses.set(testName, (uses.get(testName) ?? 0) + 1);
  const key = `${testName} ${uses.get(testName)}`;
  if (updating()) stored[key] = text;
  if (!(key in stored)) throw missing(`'${key}' in ${path}`);
  assertions.strictEqual(text, stored[key]);
}

export function matchFileSnapshot(value: unknown, path: string, options?: Options): void {
  validateString(path, 'path');
  const text = serialize(value, options);
  if (updating()) save(path, text);
  const expected = readTextIfPresent(path);
  if (expected === undefined) throw missing(`at ${path}`);
  assertions.strictEqual(text, expected);
}
