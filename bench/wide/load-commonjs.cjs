// Real packages, several hundred files in all.
console.log(['express', 'fastify', 'ws'].map((name) => typeof require(name)).join());
