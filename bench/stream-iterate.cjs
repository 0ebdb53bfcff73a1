// `for await` over a stream of objects, and over the lines of a stream of text.
const { createInterface } = require('node:readline');
const { Readable } = require('node:stream');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(500);
async function main() {
  let sum = 0;
  let next = 0;
  const numbers = new Readable({
    objectMode: true,
    read: () => numbers.push(next < 2e6 ? next++ : null),
  });
  for await (const number of numbers) sum += number;

  const block = Buffer.from('GET /index.html 200 1043\n'.repeat(2000));
  const input = Readable.from(Array.from({ length: COUNT }, () => block));
  for await (const line of createInterface({ input })) sum += line.length;
  console.log(sum);
}
main();
