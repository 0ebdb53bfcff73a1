// built-ins.cjs MODULE SEED COUNT: what a program can call in one built-in, and in what that returns.
const { fuzz, membersOf } = require('./calls.cjs');

const [name, seed, count] = process.argv.slice(2);
const members = membersOf(name === 'globalThis' ? globalThis : require(name), name);
fuzz(members, { seed: Number(seed), count: Number(count), follow: membersOf });
