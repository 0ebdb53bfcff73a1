import * as posixFunctions from '../internal/path/posix.ts';
import * as win32Functions from '../internal/path/win32.ts';
import { validateString } from '../internal/validate.ts';

function flavour(functions: typeof posixFunctions, sep: string, delimiter: string) {
  function matchesGlob(path: string, pattern: string): boolean {
    validateString(path, 'path');
    validateString(pattern, 'pattern');
    const { compileGlob } = load<typeof import('../internal/fs/glob.ts')>('../internal/fs/glob.ts');
    return compileGlob(pattern, { platform: sep === '/' ? 'linux' : 'win32' }).match(path);
  }
  return { ...functions, matchesGlob, sep, delimiter, _makeLong: functions.toNamespacedPath };
}

const posix = flavour(posixFunctions, '/', ':');
const win32 = flavour(win32Functions, '\\', ';');
Object.assign(win32, { win32, posix });

export default Object.assign(posix, { win32, posix });
