// A build tool's pattern: many short children from a process with a large heap.
const { execFile, execFileSync } = require('node:child_process');

const graph = Array.from({ length: 1_000_000 }, (_, id) => ({ id }));
let bytes = 0;
for (let i = 0; i < 200; i++) bytes += execFileSync('echo', [String(i)]).length;

let left = 200;
function next(error, output = '') {
  if (error) throw error;
  bytes += output.length;
  if (left-- > 0) execFile('echo', [String(left)], next);
  else console.log(bytes, graph.length);
}
next();
