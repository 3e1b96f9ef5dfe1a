// Prints the ranges that NODE_V8_COVERAGE gets for each kind of syntax. The expected output is Node's.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const path = require('node:path');

function excerpt(text) {
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 30)}…${text.slice(-25)}` : text);
}

for (const name of ['constructs.mjs', 'typed.mts']) {
  const file = path.join(__dirname, 'covered', name);
  const text = fs.readFileSync(file, 'utf8');
  execFileSync(process.execPath, [file], { env: { ...process.env, NODE_V8_COVERAGE: name } });

  const { result } = JSON.parse(fs.readFileSync(path.join(name, fs.readdirSync(name)[0])));
  for (const { functionName, isBlockCoverage, ranges } of result.find(({ url }) => url.endsWith(name)).functions) {
    console.log(functionName || '(anonymous)', isBlockCoverage ? 'by block' : 'whole');
    for (const { startOffset, endOffset, count } of ranges) console.log(`  ${count} ${startOffset} ${excerpt(text.slice(startOffset, endOffset))}`);
  }
}
