// Agents that serve both protocols look for "node:https:" in a stack trace to learn which module is asking. Native
// functions leave no frame there.
const client = { ...native };

function request(...args) {
  return client.request(...args);
}

function get(input, options, callback) {
  return client.get(input, options, callback);
}

return { request, get };
