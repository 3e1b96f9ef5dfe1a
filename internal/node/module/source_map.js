// module.SourceMap: a parsed source map, in revision 3 of the format.

const digits = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/';

// Reads base64 variable-length quantities: five bits a digit, with the sign in the lowest.
function numbersIn(segment) {
  const numbers = [];
  let value = 0;
  let shift = 0;
  for (const character of segment) {
    const digit = digits.indexOf(character);
    value += (digit & 31) * 2 ** shift;
    shift += 5;
    if (digit & 32) continue;
    numbers.push(value % 2 ? -(value - 1) / 2 : value / 2);
    value = 0;
    shift = 0;
  }
  return numbers;
}

function entriesOf({ sections, mappings = '', sources = [], names = [] }, offset = { line: 0, column: 0 }) {
  if (sections) return sections.flatMap((section) => entriesOf(section.map, section.offset));

  const entries = [];
  const totals = [0, 0, 0, 0, 0];
  mappings.split(';').forEach((line, index) => {
    totals[0] = index === 0 ? offset.column : 0;
    for (const segment of line.split(',').filter(Boolean)) {
      const changes = numbersIn(segment);
      changes.forEach((change, field) => { totals[field] += change; });
      const hasOrigin = changes.length > 1;
      entries.push({
        generatedLine: offset.line + index,
        generatedColumn: totals[0],
        originalSource: hasOrigin ? sources[totals[1]] : undefined,
        originalLine: hasOrigin ? totals[2] : undefined,
        originalColumn: hasOrigin ? totals[3] : undefined,
        name: changes.length > 4 ? names[totals[4]] : undefined,
      });
    }
  });
  return entries;
}

const compare = (a, b) => a.generatedLine - b.generatedLine || a.generatedColumn - b.generatedColumn;

return class SourceMap {
  #payload;
  #lineLengths;
  #entries;

  constructor(payload, { lineLengths } = {}) {
    this.#payload = structuredClone(errors.checkObject(payload, 'payload'));
    this.#lineLengths = lineLengths;
  }

  get payload() { return structuredClone(this.#payload); }
  get lineLengths() { return this.#lineLengths?.slice(); }

  findEntry(generatedLine, generatedColumn) {
    const entries = (this.#entries ??= entriesOf(this.#payload).sort(compare));
    let low = 0;
    let high = entries.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (compare(entries[middle], { generatedLine, generatedColumn }) > 0) high = middle;
      else low = middle + 1;
    }
    return { ...entries[low - 1] };
  }

  findOrigin(lineNumber, columnNumber) {
    const entry = this.findEntry(lineNumber - 1, columnNumber - 1);
    if (entry.originalSource === undefined) return {};
    return {
      name: entry.name,
      fileName: entry.originalSource,
      lineNumber: entry.originalLine + lineNumber - entry.generatedLine,
      columnNumber: entry.originalColumn + columnNumber - entry.generatedColumn,
    };
  }
};
