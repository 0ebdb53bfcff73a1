// install.mjs BUILD PREFIX: copies bucle, the libraries that it needs and their licences to PREFIX.
// The result depends on nothing but the system's C library, and can be moved.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

const [build, prefix] = process.argv.slice(2).map((folder) => path.resolve(folder));
const root = path.join(import.meta.dirname, '..');
const environment = process.env.BUCLE_ENV;
const licences = path.join(prefix, 'share/bucle/licences');
/** Every other npm package is bundled into an image or the viewer. */
const BUILD_TOOLS = /node_modules\/@?(biomejs|esbuild|types|typescript)(\/|$)/;

/** @param {string} from @param {string} to */
function copy(from, to) {
  fs.mkdirSync(path.dirname(to), { recursive: true });
  // A running program keeps the file that it has open.
  fs.rmSync(to, { recursive: true, force: true });
  fs.cpSync(from, to, { recursive: true, dereference: true });
}

/** The search path in a binary also names the build's environment, which an install must not use. */
function forgetEnvironment(file) {
  const binary = fs.readFileSync(file);
  const own = '$ORIGIN/../lib/bucle';
  const rest = binary.indexOf(`${own}:`) + own.length;
  fs.writeFileSync(file, binary.fill(0, rest, binary.indexOf(0, rest)));
}

function installLibraries() {
  const listing = execFileSync('ldd', [path.join(build, 'bin/bucle')], { encoding: 'utf8' });
  const libraries = [...listing.matchAll(/(\S+) => (.+) \(0x/g)].filter(([, , file]) =>
    [environment, build].some((folder) => file.startsWith(folder)),
  );
  for (const [, name, file] of libraries) copy(file, path.join(prefix, 'lib/bucle', name));
  return libraries.map(([, name]) => `lib/${name}`);
}

/** @param {string[]} libraries Paths within the environment. */
function installNativeLicences(libraries) {
  const compiledIn = ['libboost-headers', 'nlohmann_json'];
  for (const file of fs.globSync(`${environment}/conda-meta/*.json`)) {
    const { name, version, license, files, link } = JSON.parse(fs.readFileSync(file, 'utf8'));
    if (!compiledIn.includes(name) && !files.some((each) => libraries.includes(each))) continue;
    const folder = path.join(licences, `${name}-${version}`);
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'SPDX'), `${license}\n`);
    const texts = [
      ...fs.globSync(`${link.source}/info/licenses/*`),
      ...files
        .filter((each) => each.startsWith('share/licenses/'))
        .map((each) => `${environment}/${each}`),
    ];
    for (const text of texts) copy(text, path.join(folder, path.basename(text)));
  }
}

function installScriptLicences() {
  const { packages } = JSON.parse(fs.readFileSync(path.join(root, 'package-lock.json'), 'utf8'));
  for (const [folder, { version }] of Object.entries(packages)) {
    if (folder === '' || BUILD_TOOLS.test(folder)) continue;
    const name = `npm-${folder.split('node_modules/').at(-1).replace('/', '-')}-${version}`;
    for (const file of fs
      .readdirSync(path.join(root, folder))
      .filter((each) => /^(licen[cs]e|copying)/i.test(each))) {
      copy(path.join(root, folder, file), path.join(licences, name, file));
    }
  }
}

copy(path.join(build, 'bin/bucle'), path.join(prefix, 'bin/bucle'));
forgetEnvironment(path.join(prefix, 'bin/bucle'));
copy(path.join(build, 'share/bucle'), path.join(prefix, 'share/bucle'));
copy(path.join(root, 'LICENSE'), path.join(licences, 'bucle'));
installNativeLicences(installLibraries());
installScriptLicences();
