// A pipeline, a large binary value, an error, publishing, and a reconnection.
import { once } from 'node:events';
import { Redis } from 'ioredis';

const redis = new Redis(Number(process.argv[2]), '127.0.0.1');
await redis.flushall();
const pipeline = redis.pipeline();
for (let n = 1; n <= 2000; n++) pipeline.incrby('total', n);
console.log((await pipeline.exec()).at(-1));

const large = Buffer.alloc(5_000_000, Buffer.from([0, 13, 10, 255, 7]));
await redis.set('large', large);
console.log(large.equals(await redis.getBuffer('large')));
await redis.lpush('total', 1).catch((error) => console.log(error.message.split(' ')[0]));

const subscriber = redis.duplicate();
await subscriber.subscribe('news');
console.log(await Promise.all([once(subscriber, 'message'), redis.publish('news', 'ñ ✓')]));

const id = await redis.client('ID');
await subscriber.unsubscribe();
await Promise.all([once(redis, 'ready'), subscriber.client('KILL', 'ID', id)]);
console.log((await redis.client('ID')) > id, await redis.get('total'));
await Promise.all([redis.quit(), subscriber.quit()]);
