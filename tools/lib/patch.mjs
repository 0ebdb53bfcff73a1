import fs from 'node:fs';

/** @typedef {[target: RegExp | string, replacement: string]} Patch */

/**
 * A package's file, changed. A release in which a target is gone fails the build.
 * @param {string} file @param {Patch[]} patches
 */
export function readPatched(file, patches) {
  let source = fs.readFileSync(file, 'utf8');
  for (const [target, replacement] of patches) {
    const patched = source.replace(target, replacement);
    if (patched === source) throw new Error(`${file} no longer holds ${target}`);
    source = patched;
  }
  return source;
}
