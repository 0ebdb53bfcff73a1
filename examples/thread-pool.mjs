// Files, crypto and zlib share a pool of four threads. With all four taken, even a quick job waits.
// Try: bucle doctor thread-pool.mjs
import { pbkdf2 } from 'node:crypto';
import { stat } from 'node:fs/promises';
import { promisify } from 'node:util';

const hashPassword = () => promisify(pbkdf2)('hunter2', 'salt', 200_000, 64, 'sha512');

for (const length of [3, 4]) {
  const hashes = Array.from({ length }, hashPassword);
  const lookup = stat(import.meta.filename).then(() => 'did not wait');
  const first = await Promise.race([lookup, Promise.race(hashes).then(() => 'waited for a hash')]);
  console.log(`behind ${length} hashes, stat ${first}`);
  await Promise.all(hashes);
}
