// An installed bucle works from anywhere, with nothing from the clone or its environment.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { bucle, execute, folderWith, root, runNode } from './support/run.mjs';

test('an install that has been moved runs programs and pages on its own files', async (t) => {
  const cwd = folderWith(t, {
    'app.ts': `const size: number = (await import('node:zlib')).gzipSync('a').length;
      console.log(size, new Intl.NumberFormat('es').format(12345.5));
      console.error(process.getBuiltinModule('fs').readFileSync('/proc/self/maps', 'utf8'));`,
    'page.html': '<script>requestAnimationFrame(() => console.log("frame"))</script>',
  });
  const build = path.join(bucle, '../..');
  const installed = await runNode([`${root}/tools/install.mjs`, build, `${cwd}/first`]);
  assert.equal(installed.code, 0, installed.stderr);
  fs.renameSync(`${cwd}/first`, `${cwd}/moved here`);
  const moved = (...args) => execute(`${cwd}/moved here/bin/bucle`, args, { cwd });

  const { stdout, stderr: mapped } = await moved('app.ts');
  assert.equal(stdout, '21 12.345,5\n');
  assert.match(mapped, /moved here\/lib\/bucle\/libnode/);
  for (const folder of [process.env.BUCLE_ENV, build]) assert.ok(!mapped.includes(folder), mapped);
  assert.equal((await moved('page.html')).stdout, 'frame\n');

  const licences = fs.readdirSync(`${cwd}/moved here/share/bucle/licences`).join(' ');
  for (const name of ['bucle', 'nodejs', 'openssl', 'icu', 'libuv', 'npm-jsdom', 'npm-undici']) {
    assert.ok(licences.includes(name), name);
  }
});
