import { readPatched } from '../patch.mjs';

/** Makes the package a function of the `fs` that it uses, which each stream may choose. */
function patch(file) {
  return `module.exports = (fs) => {
    const module = {};
    ${readPatched(file, [["const fs = require('fs')", '']])}
    return module.exports;
  };`;
}

export default {
  plugins: [
    {
      name: 'own-fs',
      setup(build) {
        build.onLoad({ filter: /sonic-boom\/index\.js$/ }, ({ path }) => ({
          contents: patch(path),
        }));
      },
    },
  ],
};
