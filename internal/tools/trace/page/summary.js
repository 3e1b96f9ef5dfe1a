// The summary of the whole run, on which the page opens.
/** @import { Origin, Site, Slow, Tally } from './format' */
/** @import { Child } from './dom.js' */
import { byId, element, fill, linkTo, percent, styled } from './dom.js';
import { showLagChart } from './lag_chart.js';
import { DRAINS, PHASES, hotLinesOf, laneOf, moments, recording, siteOf, stepOf } from './recording.js';
import { Terminal } from './terminal.js';
import { count, duration, nameOf, number, place, placeElement, share } from './words.js';

const FIRST_ROWS = 6;

/** @param {number[]} values */
const sum = (values) => values.reduce((total, value) => total + value, 0);
const busy = sum(recording.lanes.flatMap((lane) => lane.byLevel));

function showFailure() {
  const { kind, report } = recording.ending;
  if (!report) return;
  const thrown = siteOf(recording.thrownAt);
  byId('failure').hidden = false;
  fill(byId('failure'),
    element('h2', '', kind === 'crash' ? 'The program crashed' : 'The program was stopped', element('span', '', place(thrown)),
      moments.length > 0 && linkTo(moments.length - 1, 'button', 'Show the last step')),
    element('pre', '', new Terminal().render(report.trim())));
}

function showFigures() {
  const { lag } = recording;
  const figures = [
    ['Recorded', duration(recording.duration), count(recording.events, 'event')],
    ['In callbacks', share(busy / recording.duration), duration(busy)],
    ['Callbacks', number(recording.callbacks), `in ${count(lag.turns, 'turn')}`],
    ['Median lag', duration(lag.median), `99th percentile ${duration(lag.p99)}`],
    ['Worst lag', duration(lag.worst), 'the longest turn'],
  ];
  fill(byId('figures'), ...figures.map(([name, value, note]) => {
    return element('div', '', element('dt', '', name), element('dd', 'value', value), element('dd', '', note));
  }));
}

/**
 * @param {string} className
 * @param {number} part From 0 to 1.
 */
function bar(className, part) {
  return styled(element('span', `bar ${className}`), { width: percent(part) });
}

function showPhases() {
  const names = new Set(['main', ...PHASES, ...recording.lanes.map((lane) => lane.name)]);
  if (recording.browser) names.delete('main');
  const rows = [...names].map((name) => ({ name, byLevel: recording.lanes.find((lane) => lane.name === name)?.byLevel ?? [] }));
  const longest = Math.max(...rows.map((row) => sum(row.byLevel)), 1);

  fill(byId('phase-times'), ...rows.map(({ name, byLevel }) => {
    const bars = byLevel.map((time, level) => time > 0 && bar([name, 'ticks', 'microtasks'][level], time / longest));
    return element('div', `phase ${name}`,
      element('b', '', name),
      element('span', 'track', ...bars),
      element('span', 'time', sum(byLevel) > 0 ? duration(sum(byLevel)) : '–'));
  }), element('p', 'note', `${duration(Math.max(recording.duration - busy, 0))} went to waiting and to the loop's own work.`));
  fill(byId('phase-legend'), ...DRAINS.map((name) => element('span', `key ${name}`, name)));
}

/** @param {Site} [site] */
function siteCell(site) {
  return element('td', 'site', site && placeElement(site), site && element('code', '', site.code));
}

/**
 * @param {Origin} origin
 * @param {number} target The id of the step that it links to.
 */
function nameCell(origin, target) {
  const step = stepOf(target);
  const ran = origin.kind === 'script' ? undefined : siteOf(origin.ran);
  // A route's handler seldom has a name, but its first line tells which it is.
  return element('td', `name ${laneOf(step)}`,
    linkTo(step.moment, '', ran && !ran.function ? element('code', '', ran.code) : nameOf(origin)),
    element('span', 'detail', element('span', 'kind', origin.kind), placeElement(ran)));
}

/**
 * @param {number} time
 * @param {number} longest
 * @param {string} lane
 */
function timeCell(time, longest, lane) {
  return element('td', 'amount', element('b', '', duration(time)), element('span', 'track', bar(lane, time / longest)));
}

/** @param {Child} content */
function numberCell(content) {
  return element('td', 'figure', content);
}

/** @param {Slow} slow */
function slowRow(slow) {
  const step = stepOf(slow.longest);
  return element('tr', '',
    timeCell(slow.duration, recording.slowest[0].duration, laneOf(step)),
    nameCell(step, step.id),
    siteCell(hotLinesOf(slow)[0]?.site),
    siteCell(siteOf(step.site)),
    numberCell(number(slow.steps)),
    numberCell(duration(stepOf(slow.first).start)));
}

/** @param {Tally} tally */
function busyRow(tally) {
  const longest = stepOf(tally.longest);
  return element('tr', '',
    timeCell(tally.total, recording.busiest[0].total, laneOf(longest)),
    nameCell(tally, tally.longest),
    siteCell(siteOf(tally.site)),
    numberCell(number(tally.count)),
    numberCell(duration(tally.total / tally.count)),
    numberCell(duration(longest.end - longest.start)));
}

/**
 * @param {string} id
 * @param {HTMLElement[]} rows
 */
function showTable(id, rows) {
  for (const row of rows) {
    row.onclick = (event) => {
      const link = row.querySelector('a');
      if (event.target !== link && getSelection()?.isCollapsed) link?.click();
    };
  }
  const body = byId(id);
  fill(body, ...rows.slice(0, FIRST_ROWS));
  if (rows.length <= FIRST_ROWS) return;

  const more = element('button', 'more', `Show ${rows.length - FIRST_ROWS} more`);
  more.onclick = () => {
    body.append(...rows.slice(FIRST_ROWS));
    rows[FIRST_ROWS].querySelector('a')?.focus();
    more.remove();
  };
  body.closest('section')?.append(more);
}

function describeKept() {
  const dropped = sum(recording.sections.map((section) => section.dropped));
  if (dropped === 0) return `All ${count(recording.events, 'event')} were kept.`;
  return `Totals cover the whole run. ${number(dropped)} of its ${count(recording.events, 'event')} were dropped; ` +
    'the first, the latest and those around the slowest callbacks were kept.';
}

export function showSummary() {
  showFailure();
  showFigures();
  showLagChart();
  showPhases();
  showTable('slowest', recording.slowest.map(slowRow));
  showTable('busiest', recording.busiest.map(busyRow));
  if (moments.length > 0) fill(byId('kept'), describeKept(), ' ', linkTo(0, '', 'Step through them →'));
  else fill(byId('kept'), 'Nothing ran while this was recorded.');
}
