// Turns one TypeScript module into the body of a function of (exports, require, binding).
// Imports become constants, where a bundler's would be getters that V8 must see through.
import fs from 'node:fs';
import path from 'node:path';
import { toAscii } from './ascii.mjs';

/** @param {string} importer @param {string} specifier */
function resolve(importer, specifier) {
  if (!specifier.startsWith('.')) return `npm/${specifier}`;
  return path.posix.join(path.posix.dirname(importer), specifier).replace(/\.ts$/, '');
}

const nameOf = (node) => node.name ?? node.value;

/** @param {string} source An expression for the imported module's exports. */
function importAsConstants(node, source, isPackage) {
  const statements = [];
  const named = [];
  for (const { type, local, imported } of node.specifiers) {
    if (type === 'ImportSpecifier') named.push(`${nameOf(imported)}: ${local.name}`);
    else if (type === 'ImportDefaultSpecifier' && !isPackage) named.push(`default: ${local.name}`);
    else statements.push(`const ${local.name} = ${source};`);
  }
  if (named.length > 0) statements.push(`const { ${named.join(', ')} } = ${source};`);
  return statements.join(' ') || `${source};`;
}

/** @param {string} id @param {string} file */
export async function compileModule(id, file) {
  const [{ transform }, { parse }] = await Promise.all([import('esbuild'), import('acorn')]);
  const { code } = await transform(fs.readFileSync(file, 'utf8'), {
    loader: 'ts',
    format: 'esm',
    sourcefile: file,
    tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true, target: 'esnext' } },
  });
  const { body } = parse(code, { ecmaVersion: 'latest', sourceType: 'module' });
  const mutable = body
    .filter((node) => node.kind === 'let')
    .flatMap((node) => node.declarations.map((declaration) => declaration.id.name));

  const imports = [];
  const exported = [];
  let output = "'use strict';";
  let copied = 0;
  for (const node of body) {
    if (!/^(Import|Export)/.test(node.type)) continue;
    output += code.slice(copied, node.start);
    copied = node.end;
    if (node.type === 'ExportNamedDeclaration') {
      for (const { local, exported: name } of node.specifiers) {
        if (mutable.includes(local.name)) throw new Error(`${file} exports a let: ${local.name}`);
        exported.push(`exports[${JSON.stringify(nameOf(name))}] = ${local.name};`);
      }
      continue;
    }
    const target = resolve(id, node.source.value);
    const source = `require(${JSON.stringify(target)})`;
    imports.push(target);
    output +=
      node.type === 'ImportDeclaration'
        ? importAsConstants(node, source, target.startsWith('npm/'))
        : `Object.assign(exports, ${source});`;
  }
  output += code.slice(copied) + exported.join('\n');

  const lazy = [];
  output = output.replace(/\bload\(\s*"([^"]+)"\s*\)/g, (_, specifier) => {
    lazy.push(resolve(id, specifier));
    return `require(${JSON.stringify(lazy.at(-1))})`;
  });
  return { code: toAscii(output), imports, lazy };
}
