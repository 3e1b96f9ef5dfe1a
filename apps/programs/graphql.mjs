// GraphQL Yoga: a query, a mistake, and a subscription from an async generator.
import { createServer } from 'node:http';
import { createSchema, createYoga } from 'graphql-yoga';
import { listen, postJSON, show } from '../loopback.mjs';

const schema = createSchema({
  typeDefs: 'type Query { square(n: Int!): Int } type Subscription { countdown: Int }',
  resolvers: {
    Query: { square: async (_root, { n }) => n * n },
    Subscription: {
      countdown: {
        async *subscribe() {
          for (const countdown of [2, 1]) yield { countdown };
        },
      },
    },
  },
});

const server = createServer(createYoga({ schema, logging: false }));
const url = `${await listen(server)}/graphql`;
await show(url, postJSON({ query: '{ square(n: 7) }' }));
await show(url, postJSON({ query: '{ squares }' }));
await show(`${url}?query=subscription{countdown}`, { headers: { accept: 'text/event-stream' } });
server.close();
