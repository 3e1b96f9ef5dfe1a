// Executing queries against a schema.
import { buildSchema, graphqlSync } from "graphql";
const schema = buildSchema("type U{id:Int name:String friends:[U]} type Query{users(n:Int):[U]}");
const u = (id) => ({ id, name: "u" + id, friends: () => [u(id + 1), u(id + 2)] });
let n = 0;
for (let i = 0; i < 120; i++) n += JSON.stringify(graphqlSync({ schema, source: "{users(n:20){id name friends{id name}}}", rootValue: { users: ({ n: count }) => Array.from({ length: count }, (_, id) => u(id)) } })).length;
console.log(n);
