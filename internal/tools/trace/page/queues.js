// What was waiting to run at a moment.
/** @import { Moment, Origin, Step } from './format' */
import { byId, element, fill } from './dom.js';
import { DRAINS, MICROTASK, PHASES, TICK, moments, recording, siteOf, stepOf, steps } from './recording.js';
import { labelOf, number } from './words.js';

const [MAX_CHIPS, MAX_LISTED] = [8, 10_000];
const LOOP_QUEUES = recording.browser ? PHASES : ['poll', 'check', 'timers'];
/** @type {Record<string, string>} */
const NAMES = { check: 'immediates', poll: 'I/O', task: 'tasks', render: 'frames' };

/** Ticks and microtasks run first in, first out, so each is known by its place in the order of running. */
const inOrder = { ticks: new Map(), microtasks: new Map() };

for (const moment of moments) {
  if (!moment.joined) continue;
  const name = moment.kind === 'tick' ? 'ticks' : 'microtasks';
  inOrder[name].set(countRun(stepOf(moment.step), name) + (moment[name] ?? 0), moment);
}
for (const step of steps) {
  if (step.level === TICK) inOrder.ticks.set(step.ticksRun, step);
  if (step.level === MICROTASK) inOrder.microtasks.set(step.microtasksRun, step);
}

/**
 * @param {Step} step
 * @param {'ticks' | 'microtasks'} name
 */
function countRun(step, name) {
  return name === 'ticks' ? step.ticksRun : step.microtasksRun;
}

/**
 * @param {Moment} moment
 * @param {'ticks' | 'microtasks'} name
 */
function backlogAt(moment, name) {
  const length = moment[name] ?? 0;
  const first = countRun(stepOf(moment.step), name) + 1;
  const unknown = { kind: name === 'ticks' ? 'tick' : 'promise' };
  /** @type {Origin[]} */
  const items = Array.from({ length: Math.min(length, MAX_LISTED) }, (_, i) => inOrder[name].get(first + i) ?? unknown);
  return { items, length };
}

/**
 * @param {Moment} moment
 * @returns {string}
 */
function queueOf({ kind }) {
  if (recording.browser) return kind === 'frame' ? 'render' : kind === 'idle' ? 'idle' : 'task';
  return kind === 'timer' ? 'timers' : kind === 'immediate' ? 'check' : 'poll';
}

/**
 * Replays the loop's queues, from the last gap up to a moment.
 * @param {number} index
 */
function waitingAt(index) {
  let first = index;
  while (first > 0 && !moments[first].followsGap) first--;

  /** @type {Map<number | undefined, Moment>} */
  const waiting = new Map();
  for (let i = first; i <= index; i++) {
    const moment = moments[i];
    for (const cause of moment.left ?? []) waiting.delete(cause);
    if (moment.type === 'begin') waiting.delete(stepOf(moment.step).cause);
    if (moment.waits) waiting.set(moment.waits, moment);
  }

  // Delays and priorities reorder these queues. What never runs goes last.
  /** @type {Moment[]} */
  const ordered = [];
  for (let i = stepOf(moments[index].step).index + 1; i < steps.length && waiting.size > 0; i++) {
    const next = waiting.get(steps[i].cause);
    if (next) ordered.push({ ...next, ran: steps[i].ran });
    waiting.delete(steps[i].cause);
  }
  return { byQueue: Map.groupBy([...ordered, ...waiting.values()], queueOf), isPartial: first > 0 };
}

/**
 * @param {Origin} a
 * @param {Origin} b
 */
function isAlike(a, b) {
  return a.kind === b.kind && a.site === b.site && a.ran === b.ran;
}

/**
 * @param {string} name
 * @param {{ items: Origin[], length: number }} queue
 */
function queueRow(name, { items, length }) {
  const chips = [];
  let shown = 0;
  while (shown < items.length && chips.length < MAX_CHIPS) {
    const item = items[shown];
    let repeats = 1;
    while (items[shown + repeats] && isAlike(item, items[shown + repeats])) repeats++;
    const chip = element('span', 'chip', labelOf(item), repeats > 1 && ` × ${number(repeats)}`);
    chip.title = siteOf(item.site)?.code ?? '';
    chips.push(chip);
    shown += repeats;
  }
  const more = length > shown && `and ${number(length - shown)} more`;
  return element('div', `queue ${name}`, element('b', '', NAMES[name] ?? name), element('div', '', ...chips, more));
}

/** @param {number} index */
export function showQueues(index) {
  const moment = moments[index];
  if (moment.type === 'outline') {
    fill(byId('queues'), element('p', 'note', 'The queues at this step were not kept.'));
    return;
  }

  const { byQueue, isPartial } = waitingAt(index);
  fill(byId('queues'),
    ...DRAINS.map((name) => queueRow(name, backlogAt(moment, name === 'ticks' ? 'ticks' : 'microtasks'))),
    ...LOOP_QUEUES.map((name) => {
      const items = byQueue.get(name) ?? [];
      return queueRow(name, { items, length: items.length });
    }),
    isPartial && element('p', 'note', 'Timers and I/O from before the last gap are not listed.'));
}
