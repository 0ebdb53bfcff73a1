// built-ins.cjs MODULE SEED COUNT: what a program can call in one built-in, and in what that returns.
const { writeSync } = require('node:fs');
const { fuzz } = require('./calls.cjs');

/** The language's own classes and functions, which are V8's to keep safe. */
const THE_ENGINES = new Set(
  require('node:vm')
    .runInNewContext('Object.getOwnPropertyNames(globalThis)')
    .filter((name) => !['globalThis', 'console'].includes(name))
    .flatMap((name) => [globalThis[name], globalThis[name]?.prototype]),
);

/** The methods and getters of `object` and its prototypes, as [name, function, receiver]. */
function membersOf(object, owner) {
  const members = [];
  for (let each = object; each && !THE_ENGINES.has(each); each = Object.getPrototypeOf(each)) {
    for (const [key, { value, get }] of Object.entries(Object.getOwnPropertyDescriptors(each))) {
      const member = get ?? value;
      if (typeof member === 'function' && key !== 'constructor' && !THE_ENGINES.has(member))
        members.push([`${owner}.${key}`, member, object]);
    }
  }
  return members;
}

const [name, seed, count] = process.argv.slice(2);
const { reallyExit } = process;
process.on('uncaughtException', () => {});
fuzz(membersOf(name === 'globalThis' ? globalThis : require(name), name), {
  seed: Number(seed),
  count: Number(count),
  log: (text) => writeSync(3, text),
  pause: () => new Promise(setImmediate),
  follow: membersOf,
}).then(() => reallyExit(0));
