// A build tool's pattern: many short children from a process with a large heap.
const { execFile, execFileSync } = require('node:child_process');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(200);
const graph = Array.from({ length: 1_000_000 }, (_, id) => ({ id }));
let bytes = 0;
for (let i = 0; i < COUNT; i++) bytes += execFileSync('echo', [String(i)]).length;

let left = COUNT;
function next(error, output = '') {
  if (error) throw error;
  bytes += output.length;
  if (left-- > 0) execFile('echo', [String(left)], next);
  else console.log(bytes, graph.length);
}
next();
