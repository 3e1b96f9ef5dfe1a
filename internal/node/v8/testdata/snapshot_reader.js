// Turns the text of a heap snapshot into nodes that have their edges and retainers.
module.exports = function readSnapshot(text) {
  const { snapshot: { meta }, nodes: nodeFields, edges: edgeFields, strings } = JSON.parse(text);
  const width = meta.node_fields.length;
  const nodes = [];
  for (let at = 0; at < nodeFields.length; at += width) {
    const [type, name, id, size, edgeCount] = nodeFields.slice(at, at + width);
    nodes.push({ type: meta.node_types[0][type], name: strings[name], id, size, edgeCount, edges: [], retainers: [] });
  }

  let at = 0;
  for (const from of nodes) {
    for (let i = 0; i < from.edgeCount; i++, at += 3) {
      const type = meta.edge_types[0][edgeFields[at]];
      const name = type === 'element' || type === 'hidden' ? edgeFields[at + 1] : strings[edgeFields[at + 1]];
      const edge = { type, name, from, to: nodes[edgeFields[at + 2] / width] };
      from.edges.push(edge);
      edge.to.retainers.push(edge);
    }
  }
  return { nodes, instances: (name) => nodes.filter((node) => node.type === 'object' && node.name === name) };
};
