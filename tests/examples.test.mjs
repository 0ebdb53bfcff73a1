// Each example prints what is recorded beside it, which is what Node or Chromium prints.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { matchesRecording, recordingOf } from './support/recorded.mjs';
import { programsIn, runNode } from './support/run.mjs';

for (const program of programsIn('examples')) {
  if (program.name.endsWith('.html')) {
    // Their timers are a few milliseconds apart, which a busy machine would blur.
    test(program.name, () => matchesRecording(program, ['--clock', 'virtual']));
    continue;
  }
  test(program.name, () => matchesRecording(program));
  test(`${program.name}, on Node`, async () => {
    const { stdout } = await runNode([program.name], { cwd: program.cwd });
    assert.equal(stdout, recordingOf(program).stdout);
  });
}
