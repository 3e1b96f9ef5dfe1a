// process.allowedNodeEnvironmentFlags. native is the array of spellings.

const bare = (flag) => flag.replace(/^--?/, '');
const names = new Set(native.map(bare));

class NodeEnvironmentFlagsSet extends Set {
  constructor() {
    super();
    for (const flag of native) super.add(flag);
  }

  add() { return this; }
  delete() { return false; }
  clear() {}

  has(flag) {
    if (typeof flag !== 'string') return false;
    const spelling = flag.replaceAll('_', '-');
    return spelling.startsWith('-') ? super.has(spelling.split('=')[0]) : names.has(spelling);
  }
}

return Object.freeze(new NodeEnvironmentFlagsSet());
