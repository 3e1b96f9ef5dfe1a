// The chart of loop lag over the whole run, above the parts of it whose events were kept.
/** @import { LagPeriod } from './format' */
import { byId, element, fill, linkTo, percent, styled } from './dom.js';
import { firstWhere, recording, stepOf, steps } from './recording.js';
import { duration, roundTimes } from './words.js';

const { lag } = recording;
/** A lag of so many microseconds stands out. */
const LONG_LAG = 50_000;

/**
 * @template {HTMLElement} Placed
 * @param {Placed} target
 * @param {number} start
 * @param {number} end
 */
function during(target, start, end) {
  const width = Math.min(end, recording.duration) - start;
  return styled(target, { left: percent(start / recording.duration), width: percent(width / recording.duration) });
}

/**
 * Returns the slowest callback of the turns that began in a period, or else the nearest step.
 * @param {LagPeriod} period
 */
function stepIn({ start, worst }) {
  const slow = recording.slowest.find(({ first }) => stepOf(first).start >= start && stepOf(first).start < start + lag.period + worst);
  return slow ? stepOf(slow.longest) : steps[Math.min(firstWhere(steps, (step) => step.start >= start), steps.length - 1)];
}

/** @param {LagPeriod} period */
function column(period) {
  const bar = styled(element('span', period.worst >= LONG_LAG ? 'alarm' : 'poll'), { height: percent(period.worst / lag.worst) });
  const link = linkTo(stepIn(period).moment, 'column', bar);
  link.title = `${duration(period.worst)}, at ${duration(period.start)}`;
  link.tabIndex = -1; // The table of slow callbacks leads to the same places.
  return during(link, period.start, period.start + Math.max(lag.period, period.worst));
}

export function showLagChart() {
  if (lag.turns === 0) return;
  const levels = roundTimes(0, lag.worst, 5).map(({ time, label }) => {
    return styled(element('div', 'level', element('span', '', label)), { bottom: percent(time / lag.worst) });
  });
  const times = roundTimes(0, recording.duration, 7).map(({ time, label }) => {
    return styled(element('span', '', label), { left: percent(time / recording.duration) });
  });
  const kept = recording.sections.map(({ start, end }) => during(element('span'), start, end));
  fill(byId('lag'),
    element('div', 'plot', ...levels, ...lag.periods.map(column)),
    element('div', 'times', ...times),
    kept.length > 1 && element('div', 'kept', element('b', '', 'kept'), ...kept));
}
