// The source view. Only the lines near the visible ones are elements, so a file may be of any length.
/** @import { Site } from './format' */
import { byId, element, fill, styled } from './dom.js';
import { highlight } from './highlight.js';
import { files } from './recording.js';
import { count } from './words.js';

/** @typedef {{ site: Site, text: string, className: string }} Tag */

/** As in page.css. */
const LINE_HEIGHT = 20;
const [SPARE_LINES, MAX_LINE_LENGTH] = [30, 2000];

/** Line numbers count all of the language's line terminators. */
const LINE_END = /\r\n|[\n\r\u2028\u2029]/;

const view = byId('source');
/** @type {{ site?: Site, className: string, tags: Tag[], lines: string[] }} */
const shown = { className: '', tags: [], lines: [] };

/**
 * Returns a line, or for a very long one the part around a column, with marks for the rest.
 * @param {string} line
 * @param {number} column
 */
function lineContent(line, column) {
  if (line.length <= MAX_LINE_LENGTH) return [highlight(line)];
  /** @param {number} offset */
  const betweenCharacters = (offset) => (/[\udc00-\udfff]/.test(line[offset] ?? '') ? offset + 1 : offset);
  const from = betweenCharacters(column < MAX_LINE_LENGTH ? 0 : column - 40);
  const to = betweenCharacters(Math.min(from + MAX_LINE_LENGTH, line.length));
  return [
    from > 0 && element('span', 'cut', `${count(from, 'character')} …`),
    highlight(line.slice(from, to)),
    to < line.length && element('span', 'cut', `… ${count(line.length - to, 'more character')}`),
  ];
}

/**
 * @param {Site} site
 * @param {number} line
 */
function rowFor(site, line) {
  const isCurrent = line === site.line;
  const tags = shown.tags
    .filter((tag) => tag.site.file === site.file && tag.site.line === line)
    .map((tag) => element('span', `tag ${tag.className}`, tag.text));
  const code = element('code', '', ...lineContent(shown.lines[line - 1], isCurrent ? site.column : 0));
  const row = element('div', isCurrent ? shown.className : '', code, tags.length > 0 && element('span', 'tags', ...tags));
  row.dataset.line = String(line);
  return row;
}

function drawVisibleLines() {
  const { site, lines } = shown;
  if (!site || lines.length === 0) return;
  const first = Math.max(Math.floor(view.scrollTop / LINE_HEIGHT) - SPARE_LINES, 0);
  const end = Math.min(Math.ceil((view.scrollTop + view.clientHeight) / LINE_HEIGHT) + SPARE_LINES, lines.length);
  const rows = Array.from({ length: end - first }, (_, offset) => rowFor(site, first + offset + 1));
  fill(styled(byId('lines'), { paddingTop: `${first * LINE_HEIGHT}px` }), ...rows);
}

/**
 * @param {Site | undefined} site
 * @param {string} className That of the site's line.
 * @param {Tag[]} [tags] By default they stay as they are.
 */
export function showSource(site, className, tags = shown.tags) {
  const file = site && files[site.file];
  if (site?.file !== shown.site?.file) shown.lines = file?.text ? file.text.trimEnd().split(LINE_END) : [];
  Object.assign(shown, { site, className, tags });
  fill(byId('file'), file?.name);
  const lines = styled(byId('lines'), { height: `${shown.lines.length * LINE_HEIGHT}px`, paddingTop: '0' });

  if (!site || shown.lines.length === 0) {
    const excerpt = site ? ` Line ${site.line} is: ${site.code}` : '';
    fill(lines, element('p', 'note', `The page does not have this source.${excerpt}`));
    return;
  }
  const top = (site.line - 1) * LINE_HEIGHT;
  if (top < view.scrollTop || top > view.scrollTop + view.clientHeight - 2 * LINE_HEIGHT) {
    view.scrollTop = top - view.clientHeight / 2;
  }
  drawVisibleLines();
}

view.addEventListener('scroll', drawVisibleLines);
new ResizeObserver(drawVisibleLines).observe(view);
