// The table of a coverage summary, as lines of text.

const path = require('path');

const columns = [['line %', 'coveredLinePercent'], ['branch %', 'coveredBranchPercent'], ['funcs %', 'coveredFunctionPercent']];
const lastHeading = 'uncovered lines';

function uncoveredLines({ lines }) {
  const runs = [];
  for (const { line, count } of lines) {
    if (count > 0) continue;
    if (runs.at(-1)?.last === line - 1) runs.at(-1).last = line;
    else runs.push({ first: line, last: line });
  }
  return runs.map(({ first, last }) => (first === last ? first : `${first}-${last}`)).join(' ');
}

// Each directory has a row, above its indented contents.
function rowsOf({ files, workingDirectory }) {
  const root = new Map();
  for (const file of files) {
    const names = path.relative(workingDirectory, file.path).split('/');
    const base = names.pop();
    const directory = names.reduce((parent, name) => parent.get(name) ?? parent.set(name, new Map()).get(name), root);
    directory.set(base, file);
  }
  const rows = (directory, indent) => [...directory].flatMap(([name, entry]) => {
    if (entry instanceof Map) return [{ name: indent + name }, ...rows(entry, `${indent} `)];
    return { name: indent + name, totals: entry, uncovered: uncoveredLines(entry) };
  });
  return rows(root, '');
}

return function coverageTable(summary) {
  const rows = rowsOf(summary);
  const nameWidth = rows.reduce((widest, { name }) => Math.max(widest, name.length), 'all files'.length);
  const join = (name, cells, last) => [name.padEnd(nameWidth), ...cells, last].join(' | ');
  const heading = join('file', columns.map(([title]) => title), lastHeading);

  const fixedWidth = heading.length - lastHeading.length;
  const room = Math.max((process.stdout.columns || Infinity) - fixedWidth - 3, lastHeading.length);
  const lastWidth = Math.min(room, rows.reduce((widest, { uncovered = '' }) => Math.max(widest, uncovered.length), lastHeading.length));
  const rule = '-'.repeat(fixedWidth + lastWidth + 1);

  function format({ name, totals, uncovered = '' }) {
    const cells = columns.map(([title, key]) => (totals?.[key].toFixed(2) ?? '').padStart(title.length));
    return join(name, cells, uncovered.length > lastWidth ? `${uncovered.slice(0, lastWidth - 1)}…` : uncovered);
  }
  const total = format({ name: 'all files', totals: summary.totals });
  return ['start of coverage report', rule, heading, rule, ...rows.map(format), rule, total, rule, 'end of coverage report'].join('\n');
};
