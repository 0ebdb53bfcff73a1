// Parameters, a large result, an error, a rollback and a notification, through a pool.
import { once } from 'node:events';
import pg from 'pg';

const pool = new pg.Pool({
  host: '127.0.0.1',
  port: Number(process.argv[2]),
  user: 'tester',
  database: 'postgres',
  max: 4,
});
const client = await pool.connect();
await client.query('create temporary table notes (id serial, body text, data bytea)');
await client.query('insert into notes (body, data) values ($1, $2)', [
  "it's ñ ✓",
  Buffer.from([0, 255]),
]);
await client.query("begin; insert into notes (body) values ('undone'); rollback");
console.log((await client.query('select * from notes')).rows);

const { rows } = await pool.query(
  "select n, repeat('x', 100) as text from generate_series(1, 20000) n",
);
console.log(
  rows.length,
  rows.reduce((sum, row) => sum + row.n + row.text.length, 0),
);
const squares = Array.from({ length: 20 }, (_, n) =>
  pool.query('select $1::int ^ 2 as square', [n]),
);
console.log((await Promise.all(squares)).map((result) => result.rows[0].square).join());
await pool.query('select * from missing').catch((error) => console.log(error.code));

await client.query('listen news');
const [[notice]] = await Promise.all([
  once(client, 'notification'),
  pool.query("notify news, 'hello'"),
]);
console.log(notice.channel, notice.payload);
client.release();
await pool.end();
