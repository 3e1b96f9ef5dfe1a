// pg against PostgreSQL: SCRAM, types, a pool, errors and notifications.
import { once } from 'node:events';
import pg from 'pg';

const pool = new pg.Pool({ max: 3 });
const values = [{ tags: ['é'] }, Buffer.from('bytes'), new Date(0), [1, 2]];
console.log((await pool.query('select $1::jsonb, $2::bytea, $3::timestamptz, $4::int[]', values)).rows);

const series = await Promise.all([10, 100, 1000, 10_000].map((n) => pool.query('select generate_series(1, $1)', [n])));
console.log(series.map(({ rows }) => rows.length));
await pool.query('select 1 / 0').catch((error) => console.log(error.code, error.message));

const listener = await pool.connect();
await listener.query('listen jobs');
const [[notice]] = await Promise.all([once(listener, 'notification'), pool.query("notify jobs, 'ready'")]);
console.log(notice.channel, notice.payload);
listener.release();
await pool.end();

await new pg.Client({ password: 'wrong' }).connect().catch((error) => console.log(error.code));
