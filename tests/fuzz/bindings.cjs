// bindings.cjs MODULE SEED COUNT: the C++ functions of one binding module. Needs binding-host.
const { fuzz, membersOf } = require('./calls.cjs');

const [name, seed, count] = process.argv.slice(2);
const members = membersOf(globalThis.builtins.bindings(name), name);
// Calls to the loop's own bindings leave no immediate to wait for.
fuzz(members, { seed: Number(seed), count: Number(count), yields: name !== 'loop' });
