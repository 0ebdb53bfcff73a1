// `fs.openAsBlob`. The blob holds the contents that the file has when it is opened.
import { Blob } from '../blob.ts';
import { invalidArgValue } from '../errors.ts';
import { validateObject, validateString } from '../validate.ts';
import { type Options, toPath } from './arguments.ts';
import { exists } from './attributes.ts';
import { runSync, type Steps, step } from './task.ts';
import { readFile } from './whole-file.ts';

function* readBlob(path: unknown, type: string): Steps<Blob> {
  return new Blob([yield* step(readFile(path))], { type });
}

export function openAsBlob(file: unknown, options: unknown = {}): Steps<Blob> {
  validateObject(options, 'options');
  const type = (options as Options).type || '';
  validateString(type, 'options.type');
  const path = toPath(file);
  if (!runSync(exists(path))) throw invalidArgValue('path', path, 'cannot be opened as a blob');
  return readBlob(path, type);
}
