// Mocha runs the Promises/A+ suite against the engine's promises, with the loop's timers.
const path = require('node:path');
const Mocha = require('mocha');

globalThis.adapter = {
  deferred: () => Promise.withResolvers(),
  resolved: (value) => Promise.resolve(value),
  rejected: (reason) => Promise.reject(reason),
};

const folder = path.join(path.dirname(require.resolve('promises-aplus-tests')), 'tests');
const mocha = new Mocha({ timeout: 60_000, reporter: function silent() {} });
for (const name of require('node:fs').readdirSync(folder)) {
  if (name.endsWith('.js')) mocha.addFile(path.join(folder, name));
}
const runner = mocha.run(() =>
  console.log(runner.stats.passes, 'passed', runner.stats.failures, 'failed'),
);
runner.on('fail', (test, error) => console.log(test.fullTitle(), error.message));
// The suite leaves rejections unhandled on purpose.
process.removeAllListeners('unhandledRejection').on('unhandledRejection', () => {});
