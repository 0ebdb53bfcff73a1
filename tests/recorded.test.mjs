// Programs whose output was recorded from real Node, on the real clock and the virtual one.
import { test } from 'node:test';
import { matchesRecording } from './support/recorded.mjs';
import { programsIn } from './support/run.mjs';

const VIRTUAL = ['--clock', 'virtual'];

for (const program of programsIn('tests/cases/node')) {
  test(program.name, () => matchesRecording(program));
  test(`${program.name}, in virtual time`, () => matchesRecording(program, VIRTUAL));
}

for (const program of programsIn('tests/cases/faults')) {
  test(program.name, () => matchesRecording(program));
}

for (const program of programsIn('tests/cases/clock')) {
  test(program.name, () => matchesRecording(program, VIRTUAL));
}
