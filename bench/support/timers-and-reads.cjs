// Twenty timers and ten file reads.
const fs = require('node:fs');

let done = 0;
for (let i = 0; i < 20; i++) setTimeout(() => done++, i);
for (let i = 0; i < 10; i++) fs.readFile(__filename, () => done++);
process.on('exit', () => console.log(done));
