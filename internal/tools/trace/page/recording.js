// The recording, with its parts linked to one another.
/** @import { Moment, Recording, Site, Slow, Step } from './format' */
import { byId } from './dom.js';

/** @type {Recording} */
export const recording = JSON.parse(byId('recording').textContent);
export const { steps, files } = recording;
export const [CALLBACK, TICK, MICROTASK] = [0, 1, 2];

export const PHASES = recording.browser ? ['task', 'render', 'idle'] : ['pending', 'poll', 'check', 'close', 'timers'];
export const DRAINS = recording.browser ? ['microtasks'] : ['ticks', 'microtasks'];

const stepsById = new Map(steps.map((step) => [step.id, step]));
export const moments = linkMoments();

function linkMoments() {
  for (const section of recording.sections) {
    const first = recording.moments[section.moment];
    if (first && section.dropped > 0) first.followsGap = true;
  }

  const byStep = Map.groupBy(recording.moments, (moment) => moment.step);
  /** @type {Moment[]} */
  const linked = [];
  for (const [index, step] of steps.entries()) {
    step.index = index;
    step.moment = linked.length;
    for (const moment of byStep.get(step.id) ?? [{ type: 'outline', step: step.id }]) linked.push(moment);
  }
  return linked;
}

/** @param {number} id That of a step which was kept. */
export function stepOf(id) {
  return /** @type {Step} */ (stepsById.get(id));
}

/** @param {Step} step */
export function parentOf(step) {
  return stepsById.get(step.parent ?? 0);
}

/**
 * @param {number} [number]
 * @returns {Site | undefined}
 */
export function siteOf(number = 0) {
  return recording.sites[number - 1];
}

/** @param {Step} step */
export function laneOf(step) {
  return [step.lane, 'ticks', 'microtasks'][step.level];
}

/**
 * Returns the slow callback that a step is part of, if any.
 * @param {Step} step
 */
export function slowCallbackOf(step) {
  return recording.slowest.find((slow) => {
    const { start } = stepOf(slow.first);
    return step.id === slow.longest || step.id === slow.first || (step.start > start && step.end <= start + slow.duration);
  });
}

/**
 * Returns the lines on which a callback was seen, the busiest first. Time in a package is
 * charged to the line of the program that called it, if there is one.
 * @param {Slow} slow
 */
export function hotLinesOf(slow) {
  /** @type {Map<string, { site: Site, time: number, stack: Site[] }>} */
  const lines = new Map();
  for (const sample of slow.samples.toSorted((a, b) => b.time - a.time)) {
    const stack = sample.stack.map((number) => recording.sites[number - 1]);
    const site = stack.find((frame) => !files[frame.file].name.includes('node_modules/')) ?? stack[0];
    const key = `${site.file}:${site.line}`;
    const line = lines.get(key) ?? { site, time: 0, stack };
    line.time += sample.time;
    lines.set(key, line);
  }
  return [...lines.values()].sort((a, b) => b.time - a.time);
}

/**
 * Returns the index of the first item that passes a test, which all later ones must pass too.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => boolean} test
 */
export function firstWhere(items, test) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(items[middle])) high = middle;
    else low = middle + 1;
  }
  return low;
}
