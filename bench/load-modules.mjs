// Writes a tree of ES modules and one of CommonJS modules, then loads both.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import os from 'node:os';
import { scaled } from './support/scale.cjs';

const COUNT = scaled(1500);
const folder = fs.mkdtempSync(`${os.tmpdir()}/bench-`);
const KINDS = {
  mjs: { use: (name, file) => `import ${name} from '${file}';`, give: 'export default' },
  cjs: { use: (name, file) => `const ${name} = require('${file}');`, give: 'module.exports =' },
};
for (const [extension, { use, give }] of Object.entries(KINDS)) {
  for (let id = 0; id < COUNT; id++) {
    const children = [1, 2, 3].map((nth) => 3 * id + nth).filter((child) => child < COUNT);
    const imports = children.map((child) => use(`m${child}`, `./${child}.${extension}`));
    const sum = [id, ...children.map((child) => `m${child}`)].join(' + ');
    fs.writeFileSync(`${folder}/${id}.${extension}`, `${imports.join('\n')}\n${give} ${sum};\n`);
  }
}
console.log((await import(`${folder}/0.mjs`)).default, createRequire(folder)(`${folder}/0.cjs`));
fs.rmSync(folder, { recursive: true });
