// Many short pipelines of bytes, as a server builds one for each request.
const { PassThrough, pipeline, Readable, Writable } = require('node:stream');
const { scaled } = require('./support/scale.cjs');

const COUNT = scaled(60_000);
const chunk = Buffer.alloc(1024, 'x');
let total = 0;
function write(data, _, done) {
  total += data.length;
  done();
}
function serve(left) {
  if (left === 0) return console.log(total);
  const body = new Readable({ read() {} });
  pipeline(body, new PassThrough(), new Writable({ write }), () => serve(left - 1));
  for (let i = 0; i < 3; i++) body.push(chunk);
  body.push(null);
}
serve(COUNT);
