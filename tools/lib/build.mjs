// build.mjs OUT.json HOST...: compiles the modules of lib/ that these entries can reach.
import fs from 'node:fs';
import path from 'node:path';
import { compileModule } from './module.mjs';
import { bundlePackage } from './package.mjs';

const [output, ...hosts] = process.argv.slice(2);
const lib = path.join(import.meta.dirname, '../../lib');
const cacheFile = `${output}.cache`;
const tools = fs.globSync(`${import.meta.dirname}/**`);
const toolsChanged = Math.max(...tools.map((file) => fs.statSync(file).mtimeMs));
const cacheIsFresh = fs.statSync(cacheFile, { throwIfNoEntry: false })?.mtimeMs > toolsChanged;
const cache = cacheIsFresh ? JSON.parse(fs.readFileSync(cacheFile, 'utf8')) : {};

/** @param {string} id */
async function compile(id) {
  if (id.startsWith('npm/')) return bundlePackage(id.slice('npm/'.length));
  const file = path.join(lib, `${id}.ts`);
  const changed = fs.statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (changed === undefined) return undefined;
  if (cache[id]?.changed !== changed) cache[id] = { changed, ...(await compileModule(id, file)) };
  return cache[id];
}

const modules = new Map();

/** @param {string} id @param {string} importer */
async function visit(id, importer) {
  if (modules.has(id)) return;
  const compiled = await compile(id);
  if (!compiled) throw new Error(`lib/${importer}.ts imports lib/${id}.ts, which does not exist`);
  modules.set(id, compiled);
  for (const dependency of [...compiled.imports, ...compiled.lazy]) await visit(dependency, id);
}

const acyclic = new Set();

/** Imports are copied when a module loads, so a cycle would copy nothing. @param {string[]} chain */
function refuseCycles(chain) {
  const id = chain.at(-1);
  if (acyclic.has(id)) return;
  if (chain.indexOf(id) < chain.length - 1) {
    throw new Error(`import cycle: ${chain.slice(chain.indexOf(id)).join(' -> ')}`);
  }
  for (const dependency of modules.get(id).imports) refuseCycles([...chain, dependency]);
  acyclic.add(id);
}

// Modules that C++ loads by name, in any host.
const CALLED_FROM_CXX = [
  'boot',
  'internal/virtual-atomics',
  'internal/explore/probe',
  'internal/trace/probe',
  'internal/doctor/probe',
  'internal/engine/pending-awaits',
  'internal/source-maps/lookup',
];
// Every host has Node's public modules, since the npm packages that it uses load them by name.
const publicModules = fs.globSync('node/**/*.ts', { cwd: lib }).map((file) => file.slice(0, -3));
const entries = hosts.map((host) => `hosts/${host}`);
try {
  for (const id of [...CALLED_FROM_CXX, ...entries, ...publicModules]) await visit(id, id);
  // And one that only a host with pages has.
  if (modules.has('web/page')) await visit('web/trace/probe', 'web/page');
  for (const id of modules.keys()) refuseCycles([id]);
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
const sources = Object.fromEntries([...modules].map(([id, { code }]) => [id, code]));
fs.writeFileSync(output, JSON.stringify(sources));
fs.writeFileSync(cacheFile, JSON.stringify(cache));

// Folders count as inputs too, so that a new public module is noticed.
const ownModules = [...modules.keys()].filter((id) => !id.startsWith('npm/'));
const inputs = [
  ...tools,
  ...fs.globSync(`${lib}/node/**/`),
  ...ownModules.map((id) => `${lib}/${id}.ts`),
];
const escapeSpaces = (file) => file.replaceAll(' ', '\\ ');
fs.writeFileSync(`${output}.d`, `${escapeSpaces(output)}: ${inputs.map(escapeSpaces).join(' ')}\n`);
