// What a server does with each request's target, and a client with each of its calls.
const querystring = require('node:querystring');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(200_000);
let checksum = 0;
for (let i = 0; i < COUNT; i++) {
  const url = new URL(
    `/shops/${i % 500}/items?page=${i % 7}&q=red+shoes&sort=price`,
    'https://example.com:8443',
  );
  checksum += url.pathname.length + url.hostname.length + Number(url.searchParams.get('page'));
  checksum += querystring.parse(url.search.slice(1)).q.length;
  const query = new URLSearchParams({ id: i, fields: 'name,price' });
  checksum += new URL(`https://api.example.com/v2/items?${query}`).href.length;
}
console.log(checksum);
