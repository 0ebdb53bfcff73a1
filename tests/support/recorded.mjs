// Cases whose output was recorded from real Node or Chromium: NAME.out, and NAME.exit unless 0.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { run, stderrOf } from './run.mjs';

export function recordingOf({ name, cwd }) {
  const beside = (extension) => path.join(cwd, name.replace(/\.\w+$/, extension));
  return {
    stdout: fs.readFileSync(beside('.out'), 'utf8'),
    code: fs.existsSync(beside('.exit')) ? Number(fs.readFileSync(beside('.exit'), 'utf8')) : 0,
    inputOptions: fs.existsSync(beside('.input')) ? ['--input', beside('.input')] : [],
  };
}

export async function matchesRecording(program, options = []) {
  const expected = recordingOf(program);
  const actual = await run([...options, ...expected.inputOptions, program.name], {
    cwd: program.cwd,
  });
  assert.equal(actual.stdout, expected.stdout, ...stderrOf(actual));
  assert.equal(actual.code, expected.code, ...stderrOf(actual));
}
