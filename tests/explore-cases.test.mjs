// The search against orders and races that were established on real Node.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { explore, findsNoRace, findsRace } from './support/explore.mjs';
import { recordingOf } from './support/recorded.mjs';
import { programsIn } from './support/run.mjs';

for (const { name, cwd } of programsIn('tests/cases/orders')) {
  test(`lists exactly the legal orders of ${name}`, async () => {
    const legal = fs
      .globSync(`${path.parse(name).name}.*.out`, { cwd })
      .map((file) => fs.readFileSync(path.join(cwd, file), 'utf8'));
    const { outcomes, code } = await explore(['--runs', '150', name], { cwd });
    assert.deepEqual(outcomes.map((outcome) => outcome.stdout).sort(), legal.sort());
    assert.equal(code, 0);
  });
}

for (const { name, cwd } of programsIn('tests/cases/races')) {
  if (name.includes('.buggy.')) test(`finds ${name}`, () => findsRace([name], 200, { cwd }));
  else test(`finds nothing in ${name}`, () => findsNoRace([name], 100, { cwd }));
}

for (const program of programsIn('tests/cases/node')) {
  test(`has Node's order among those of ${program.name}`, async () => {
    const { stdout, code } = recordingOf(program);
    const { outcomes } = await explore(['--runs', '4', program.name], { cwd: program.cwd });
    const matches = (outcome) => outcome.stdout === stdout && outcome.exitCode === code;
    assert.ok(outcomes.some(matches), JSON.stringify(outcomes));
  });
}
