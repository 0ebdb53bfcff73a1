// Runs a page that a test writes.
import { folderWith, run } from './run.mjs';

export const pageOf = (script, markup = '') =>
  `<!doctype html><body>${markup}<script>${script}</script>`;

/** Runs page.html of `files`, with user.input if there is one. `lines` is the standard output. */
export async function runPage(t, files, options = [], cwd = folderWith(t, files)) {
  const input = 'user.input' in files ? ['--input', 'user.input'] : [];
  const result = await run([...options, ...input, 'page.html'], { cwd });
  return { ...result, lines: result.stdout.split('\n').slice(0, -1) };
}
