// A fastify route. It needs the packages of ../../apps.
const app = require('fastify')();
app.get('/items/:id', async (req) => ({ id: req.params.id, name: req.query.name }));
app.listen({ port: Number(process.argv[2]), host: '127.0.0.1' });
