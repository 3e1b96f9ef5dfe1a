// An express route. It needs the packages of ../../apps.
const app = require('express')();
app.get('/items/:id', (req, res) => res.json({ id: req.params.id, name: req.query.name }));
app.listen(Number(process.argv[2]), '127.0.0.1');
