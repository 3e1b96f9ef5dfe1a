// What the program had printed by a moment.
import { byId, element, fill } from './dom.js';
import { firstWhere, moments, recording } from './recording.js';
import { Terminal } from './terminal.js';
import { count } from './words.js';

const [MAX_WRITES, MAX_CHARACTERS] = [1000, 200_000];

/** The moments that print, and those before which output may be missing. */
const marks = [...moments.keys()].filter((index) => moments[index].type === 'print' || moments[index].followsGap);

/** @param {number} end */
function firstShownBefore(end) {
  let [first, characters] = [end, 0];
  while (first > 0 && end - first < MAX_WRITES && characters < MAX_CHARACTERS) {
    first--;
    characters += moments[marks[first]].text?.length ?? 0;
  }
  return first;
}

/** @param {number} index */
export function showOutput(index) {
  const end = firstWhere(marks, (mark) => mark > index);
  const first = firstShownBefore(end);
  const view = byId('output');
  fill(view, first > 0 && element('div', 'note', `${count(first, 'earlier write')}: go back to see them`));

  const [stdout, stderr] = [new Terminal(), new Terminal()];
  for (const mark of marks.slice(first, end)) {
    const { text, error, followsGap } = moments[mark];
    if (followsGap && !view.lastElementChild?.matches('.gap')) view.append(element('div', 'note gap', 'any output here was dropped'));
    if (!text) continue;
    const write = element('span', error ? 'error' : '', (error ? stderr : stdout).render(text));
    write.classList.toggle('current', mark === index);
    view.append(write);
  }

  const { kind, report = '' } = recording.ending;
  if (kind === 'crash' && index === moments.length - 1) view.append(element('span', 'error', stderr.render(report)));
  view.scrollTop = view.scrollHeight;
}
