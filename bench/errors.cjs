// Failures as applications meet them: rejected with a stack, inspected, and from the file system.
const fs = require('node:fs');
const { inspect } = require('node:util');
const { scaled } = require('./support/scale.cjs');

(async () => {
  let count = 0;
  for (let i = 0, rounds = scaled(20_000); i < rounds; i++) {
    await Promise.reject(new Error(`failure ${i}`, { cause: i })).catch((error) => {
      if (inspect(error).includes('[cause]')) count++;
    });
    try {
      fs.statSync(`${__dirname}/missing-${i}`);
    } catch (error) {
      if (error.code === 'ENOENT') count++;
    }
  }
  console.log(count);
})();
