import fs from 'node:fs';

const IMPORT = "const fs = require('fs')";

/** Makes the package a function of the `fs` that it uses, which each stream may choose. */
function patch(source) {
  if (!source.includes(IMPORT)) throw new Error(`sonic-boom lacks ${IMPORT}`);
  return `module.exports = (fs) => {
    const module = {};
    ${source.replace(IMPORT, '')}
    return module.exports;
  };`;
}

export default {
  plugins: [
    {
      name: 'own-fs',
      setup(build) {
        build.onLoad({ filter: /sonic-boom\/index\.js$/ }, ({ path }) => ({
          contents: patch(fs.readFileSync(path, 'utf8')),
        }));
      },
    },
  ],
};
