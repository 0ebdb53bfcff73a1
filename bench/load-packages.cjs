// Loading a real application's dependencies.
const { createRequire } = require('node:module');

const load = createRequire(`${__dirname}/../tests/packages/`);
const names = ['express', 'fastify', 'koa', 'axios', 'socket.io', 'rxjs', 'pg', 'ioredis', 'pino'];
console.log(names.map((name) => typeof load(name)).join());
