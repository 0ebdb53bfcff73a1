// Each program in these folders must print on bucle what it prints on real Node.
import { test } from 'node:test';
import { programsIn, sameAsNode } from './support/run.mjs';

for (const folder of ['tests/same-as-node', 'tests/packages']) {
  for (const { name, cwd } of programsIn(folder)) {
    test(`${folder}/${name}`, () => sameAsNode([name], { cwd }));
  }
}
