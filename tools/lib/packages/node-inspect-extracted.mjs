// The package imitates the engine's introspection in portable JavaScript. This turns it into a
// function that takes the real thing: lib/internal/util/formatter.ts calls it.
import fs from 'node:fs';

// The numbers under which the package's own bundler keeps the modules that are replaced.
const PARTS = {
  introspection: 38,
  types: 124,
  urls: 613,
  validators: 293,
  builtins: 986,
  helpers: 22,
};
const EMPTY_MODULE_CACHE = 'const e={};return function n(r){';

/** @param {string} source */
function patch(source) {
  for (const expected of [EMPTY_MODULE_CACHE, ...Object.values(PARTS).map((id) => `,${id}(t`)]) {
    if (!source.includes(expected)) throw new Error(`node-inspect-extracted lacks ${expected}`);
  }
  const entries = Object.entries(PARTS).map(([name, id]) => `${id}:{exports:parts.${name}}`);
  const seeded = EMPTY_MODULE_CACHE.replace('{}', `{${entries}}`);
  return `module.exports = (parts) => {
    const { globalThis, process } = parts, exports = {}, module = { exports };
    ${source.replace(EMPTY_MODULE_CACHE, seeded)}
    return module.exports;
  };`;
}

export default {
  plugins: [
    {
      name: 'real-introspection',
      setup(build) {
        build.onLoad({ filter: /dist\/inspect\.js$/ }, ({ path }) => ({
          contents: patch(fs.readFileSync(path, 'utf8')),
        }));
      },
    },
  ],
};
