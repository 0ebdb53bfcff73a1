import * as posixFunctions from '../internal/path/posix.ts';
import * as win32Functions from '../internal/path/win32.ts';

function flavour(functions: typeof posixFunctions, sep: string, delimiter: string) {
  return { ...functions, sep, delimiter, _makeLong: functions.toNamespacedPath };
}

const posix = flavour(posixFunctions, '/', ':');
const win32 = flavour(win32Functions, '\\', ';');
Object.assign(win32, { win32, posix });

export default Object.assign(posix, { win32, posix });
