// Real Chromium, from the CHROMIUM variable or from PATH.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { root } from './run.mjs';

const QUIET = ['--disable-gpu', '--disable-quic', '--disable-background-networking'];

export function chromiumPath() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) =>
    path.join(folder, 'chromium'),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  if (!executablePath)
    throw new Error('this needs Chromium: put it on PATH, or its path in CHROMIUM');
  return executablePath;
}

export function launchChromium() {
  const { chromium } = createRequire(path.join(root, 'tests/packages/'))('playwright-core');
  return chromium.launch({ executablePath: chromiumPath(), args: QUIET });
}
