import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import { watch } from 'chokidar';

for (const usePolling of [false, true]) {
  const cwd = fs.mkdtempSync(`${os.tmpdir()}/chokidar-`);
  fs.mkdirSync(`${cwd}/src`);
  fs.writeFileSync(`${cwd}/src/old.txt`, '');
  const watcher = watch('.', { cwd, usePolling, interval: 10, atomic: false });
  await once(watcher, 'ready');
  console.log(watcher.getWatched().src);

  // The action repeats, since a poller misses what happens before its first look.
  const expect = async (event, action) => {
    const timer = setInterval(action, 30);
    console.log(event, (await once(watcher, event))[0]);
    clearInterval(timer);
  };
  await expect('change', () => fs.appendFileSync(`${cwd}/src/old.txt`, 'more'));
  await expect('add', () => {
    fs.writeFileSync(`${cwd}/src/new.txt`, '');
    fs.utimesSync(`${cwd}/src`, new Date(), new Date());
  });
  await expect('unlink', () => fs.rmSync(`${cwd}/src/old.txt`, { force: true }));
  await watcher.close();
  fs.rmSync(cwd, { recursive: true });
}
