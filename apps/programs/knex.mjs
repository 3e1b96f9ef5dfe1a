// Knex against PostgreSQL: a schema, and transactions that commit and roll back.
import knex from 'knex';

const db = knex({ client: 'pg', connection: {} });
await db.schema.createTable('accounts', (table) => {
  table.string('name').primary();
  table.integer('balance').checkPositive();
});
await db('accounts').insert([
  { name: 'current', balance: 50 },
  { name: 'savings', balance: 10 },
]);

for (const amount of [30, 30]) {
  const transfer = db.transaction(async (trx) => {
    await trx('accounts').where({ name: 'savings' }).increment('balance', amount);
    await trx('accounts').where({ name: 'current' }).decrement('balance', amount);
  });
  await transfer.catch((error) => console.log('rolled back:', error.code));
  console.log(await db('accounts').orderBy('name'));
}
await db.destroy();
