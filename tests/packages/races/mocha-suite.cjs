// A test that sleeps instead of waiting. With FIXED set, it waits.
const assert = require('node:assert');
const fs = require('node:fs');
const { setTimeout: sleep } = require('node:timers/promises');

describe('settings', () => {
  it('are loaded at start', async () => {
    let settings;
    const loading = fs.promises.readFile(__filename, 'utf8').then((text) => {
      settings = text;
    });
    await (process.env.FIXED ? loading : sleep(20));
    assert.ok(settings, 'not loaded yet');
  });
});
