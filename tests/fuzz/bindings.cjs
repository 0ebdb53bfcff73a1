// The C++ functions of one binding module. The test bundles this for any host of binding-host, and
// defines SETTINGS.
const { fuzz } = require('./calls.cjs');

const { bindings } = globalThis.builtins;
const { name, seed, count } = globalThis.SETTINGS;
const members = Object.entries(bindings(name)).map(([key, call]) => [`${name}.${key}`, call]);
globalThis.process?.on('uncaughtException', () => {});
fuzz(members, {
  seed,
  count,
  log: (text) => bindings('output').write(3, text),
  // Calls to a loop's own bindings may leave no timer to wait for.
  pause: () => /^(web)?loop$/i.test(name) || new Promise((resolve) => setTimeout(resolve)),
}).then(() => bindings('process').stop(0));
