// Endless delegation, as in walking a graph that has a cycle, is a RangeError.
function* leaves(node) { if (node.children.length) for (const c of node.children) yield* leaves(c); else yield node; }
const root = { children: [] }; root.children.push(root);
try { console.log([...leaves(root)]); } catch (e) { console.log(e.name); }

async function* endless() { yield* endless(); }
endless().next().catch((error) => console.log(error.name));
