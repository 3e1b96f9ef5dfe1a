// The built-in reporters. Each function starts a report, and returns for each type of
// event a method that gives its text. The text of begin and end goes around those.

const path = require('path');
const { inspect } = require('util');

const line = (depth, text) => `${text.replace(/^/gm, '  '.repeat(depth))}\n`;
const blamesChildren = ({ details }) => details.error?.failureType === 'subtestsFailed';
const reasonOf = ({ skip, todo, expectFailure }) => [skip, todo, expectFailure].find((reason) => typeof reason === 'string');
const directiveOf = ({ skip, todo, expectFailure }) => (skip && 'SKIP') || (todo && 'TODO') || (expectFailure && 'EXPECTED FAILURE');

function title(test) {
  const symbol = (test.details.error && '✖') || (test.skip && '﹣') || '✔';
  const reason = (!test.expectFailure && reasonOf(test)) || directiveOf(test);
  return `${symbol} ${test.name} (${test.details.duration_ms}ms)${reason ? ` # ${reason}` : ''}`;
}

const explain = (test) => line(0, title(test)) + line(1, inspect(test.details.error));

function spec() {
  const failures = [];
  let unannounced;
  const ended = (test) => {
    unannounced = undefined;
    if (test.details.error && !blamesChildren(test)) failures.push(test);
    return line(test.nesting, title(test));
  };
  return {
    'test:start'(test) {
      const parent = unannounced;
      unannounced = test;
      return parent && line(parent.nesting, `▶ ${parent.name}`);
    },
    'test:pass': ended,
    'test:fail': ended,
    'test:diagnostic': ({ nesting, message }) => line(nesting, `ℹ ${message}`),
    'test:coverage': ({ summary }) => line(0, native.coverageTable(summary).replace(/^/gm, 'ℹ ')),
    'test:stdout': ({ message }) => message,
    'test:stderr': ({ message }) => message,
    'test:summary': ({ file }) => !file && failures.length > 0 && ['\n✖ failing tests:\n', ...failures.splice(0).map(explain)].join('\n'),
  };
}

function tap() {
  const escape = (text) => text.replace(/[\\#]/g, '\\$&').replaceAll('\n', '\\n');
  const note = (nesting, text) => line(2 * nesting, text.replace(/^/gm, '# '));
  const output = ({ message }) => note(0, message.replace(/\n$/, ''));
  const ended = (test) => {
    const { nesting, testNumber, name, details } = test;
    const directive = directiveOf(test) ? ` # ${directiveOf(test)} ${escape(reasonOf(test) ?? '')}`.trimEnd() : '';
    const error = details.error ? `error: |-\n${line(1, inspect(details.error))}` : '';
    return line(2 * nesting, `${details.error ? 'not ok' : 'ok'} ${testNumber} - ${escape(name)}${directive}`) +
      line(2 * nesting + 1, `---\nduration_ms: ${details.duration_ms}\ntype: '${details.type}'\n${error}...`);
  };
  return {
    begin: () => 'TAP version 13\n',
    'test:start': ({ nesting, name }) => note(nesting, `Subtest: ${escape(name)}`),
    'test:pass': ended,
    'test:fail': ended,
    'test:plan': ({ nesting, count }) => line(2 * nesting, `1..${count}`),
    'test:diagnostic': ({ nesting, message }) => note(nesting, message),
    'test:coverage': ({ summary }) => note(0, native.coverageTable(summary)),
    'test:stdout': output,
    'test:stderr': output,
  };
}

function dot() {
  const perLine = 20;
  const failures = [];
  let count = 0;
  const mark = (symbol) => (++count % perLine === 0 ? `${symbol}\n` : symbol);
  return {
    'test:pass': () => mark('.'),
    'test:fail'(test) {
      failures.push(test);
      return mark('X');
    },
    end: () => `\n${failures.length > 0 ? `\nFailed tests:\n\n${failures.map(explain).join('')}` : ''}`,
  };
}

const entities = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

// XML has no way to write most control characters.
const escapeXML = (text) => `${text}`.replace(/[&<>"]/g, (symbol) => entities[symbol]).replace(/[^\t\n\r -\ufffd]/g, '');

function element(depth, tag, attributes, content) {
  const indent = '\t'.repeat(depth);
  const given = Object.entries(attributes).filter(([, value]) => value !== undefined);
  const start = `${indent}<${tag}${given.map(([name, value]) => ` ${name}="${escapeXML(value).replaceAll('\n', '&#10;')}"`).join('')}`;
  return content ? `${start}>\n${content}${indent}</${tag}>\n` : `${start}/>\n`;
}

function junit() {
  // For each level of nesting, what is waiting to go into the element above.
  const levels = [];
  const add = (nesting, child) => { (levels[nesting] ??= []).push(child); };
  const join = (children = []) => children.map(({ xml }) => xml).join('');

  function testcase({ name, nesting, file, skip, todo, details: { error } }, time) {
    let content = '';
    if (skip || todo) content += element(nesting + 2, 'skipped', { type: skip ? 'skipped' : 'todo', message: skip || todo });
    if (error) content += element(nesting + 2, 'failure', { type: error.failureType, message: error.message }, `${escapeXML(inspect(error))}\n`);
    return element(nesting + 1, 'testcase', { name, time, classname: 'test', file, failure: error?.message }, content);
  }

  function testsuite({ name, nesting }, time, children) {
    const tests = children.flatMap(({ test }) => test ?? []);
    const failures = tests.filter(({ details }) => details.error).length;
    const counts = { disabled: 0, errors: 0, tests: tests.length, failures, skipped: tests.filter(directiveOf).length };
    return element(nesting + 1, 'testsuite', { name, time, ...counts, hostname: require('os').hostname() }, join(children));
  }

  function ended(test) {
    const [children] = levels.splice(test.nesting + 1);
    const time = (test.details.duration_ms / 1000).toFixed(6);
    add(test.nesting, { test, xml: children ? testsuite(test, time, children) : testcase(test, time) });
  }

  return {
    begin: () => '<?xml version="1.0" encoding="utf-8"?>\n',
    'test:pass': ended,
    'test:fail': ended,
    'test:diagnostic'({ nesting, message }) {
      add(nesting, { xml: `${'\t'.repeat(nesting + 1)}<!-- ${escapeXML(message).replaceAll('--', '&#45;&#45;')} -->\n` });
    },
    end: () => element(0, 'testsuites', {}, join(levels[0])),
  };
}

function lcov() {
  function record(file, workingDirectory) {
    const nameOf = ({ name }, i) => name || `anonymous_${i}`;
    return [
      `SF:${path.relative(workingDirectory, file.path)}`,
      ...file.functions.map((each, i) => `FN:${each.line},${nameOf(each, i)}`),
      ...file.functions.map((each, i) => `FNDA:${each.count},${nameOf(each, i)}`),
      `FNF:${file.totalFunctionCount}\nFNH:${file.coveredFunctionCount}`,
      ...file.branches.map((each, i) => `BRDA:${each.line},${i},0,${each.count}`),
      `BRF:${file.totalBranchCount}\nBRH:${file.coveredBranchCount}`,
      ...file.lines.toSorted((a, b) => a.line - b.line).map((each) => `DA:${each.line},${each.count}`),
      `LH:${file.coveredLineCount}\nLF:${file.totalLineCount}\nend_of_record\n`,
    ].join('\n');
  }
  return { 'test:coverage': ({ summary }) => `TN:\n${summary.files.map((file) => record(file, summary.workingDirectory)).join('')}` };
}

return { __proto__: null, spec, tap, dot, junit, lcov };
