// Colours one line of JavaScript. It sees no other, so it guesses at what is inside a block comment.
import { element } from './dom.js';

const KEYWORDS = `async await break case catch class const continue default delete do else export extends false finally for
  function if import in instanceof let new null of return static super switch this throw true try typeof undefined var
  void while yield`.split(/\s+/);

const TOKEN = new RegExp([
  /(?<comment>\/\/.*|\/\*.*?(?:\*\/|$)|^\s*\*[ /].*)/.source,
  /(?<string>'(?:\\.|[^\\'])*'|"(?:\\.|[^\\"])*"|`(?:\\.|[^\\`])*`)/.source,
  /(?<number>\b\d[\w.]*)/.source,
  `(?<keyword>(?<![.$])\\b(?:${KEYWORDS.join('|')})\\b)`,
].join('|'), 'g');

/** @param {string} line */
export function highlight(line) {
  const parts = document.createDocumentFragment();
  let shown = 0;
  for (const token of line.matchAll(TOKEN)) {
    const kind = Object.keys(token.groups ?? {}).find((name) => token.groups?.[name]);
    parts.append(line.slice(shown, token.index), element('span', kind, token[0]));
    shown = token.index + token[0].length;
  }
  parts.append(line.slice(shown));
  return parts;
}
