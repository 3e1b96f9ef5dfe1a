// ioredis against Redis: transactions, large values, scripts, messages and reconnection.
import { once } from 'node:events';
import Redis from 'ioredis';

const redis = new Redis(Number(process.env.REDIS_PORT), '127.0.0.1');
console.log(await redis.multi().incr('visits').hset('city', { name: 'Zürich' }).hget('city', 'name').exec());
await redis.incr('city').catch((error) => console.log(error.name));

const large = Buffer.alloc(1_000_000, 'ff00', 'hex');
await redis.set('large', large);
console.log(large.equals(await redis.getBuffer('large')));
console.log(await redis.eval('return ARGV[1] * 2', 0, 21));

const subscriber = redis.duplicate();
await subscriber.subscribe('news');
const [message] = await Promise.all([once(subscriber, 'message'), redis.publish('news', 'extra')]);
console.log(message);
await subscriber.quit();

redis.disconnect(true);
await once(redis, 'ready');
console.log(await redis.get('visits'));
await redis.quit();
