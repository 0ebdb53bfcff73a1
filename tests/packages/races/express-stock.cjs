// Two customers order the last item. With FIXED set, orders take turns.
const assert = require('node:assert');
const fs = require('node:fs/promises');
const os = require('node:os');
const path = require('node:path');
const { setTimeout: sleep } = require('node:timers/promises');
const express = require('express');

const stock = path.join(os.tmpdir(), `stock-${process.pid}`);

async function sell() {
  const left = Number(await fs.readFile(stock, 'utf8'));
  if (left > 0) await fs.writeFile(stock, String(left - 1));
  return left > 0;
}

let previous = Promise.resolve();
const app = express().post('/orders', async (_request, response) => {
  previous = process.env.FIXED ? previous.then(sell) : sell();
  response.json({ sold: await previous });
});

const server = app.listen(0, '127.0.0.1', async () => {
  await fs.writeFile(stock, '1');
  const url = `http://127.0.0.1:${server.address().port}/orders`;
  const order = async () => (await (await fetch(url, { method: 'POST' })).json()).sold;
  const sold = await Promise.all([order(), sleep(30).then(order)]);
  server.close();
  await fs.rm(stock);
  assert.strictEqual(sold.filter(Boolean).length, 1, 'the last item was sold twice');
});
