// All about the current step: what it ran, where its time went and what caused it, with the source of each.
/** @import { Site, Step } from './format' */
/** @import { Child } from './dom.js' */
/** @import { Tag } from './source.js' */
import { byId, element, fill, linkTo } from './dom.js';
import { hotLinesOf, laneOf, moments, parentOf, recording, siteOf, slowCallbackOf, stepOf } from './recording.js';
import { showSource } from './source.js';
import { count, duration, functionName, nameOf, placeElement } from './words.js';

const [MAX_HOT_LINES, MAX_FRAMES, MAX_CAUSES] = [5, 20, 30];
/** A callback that takes so many microseconds opens on its busiest line, and not on its first. */
const NOTICEABLE = 10_000;

/**
 * @param {Site} site
 * @param {string} name
 * @param {Child} [aside]
 */
function sourceButton(site, name, aside) {
  const button = element('button', 'item', element('b', '', name), placeElement(site), aside);
  button.title = site.code;
  button.onclick = () => showSource(site, 'current main');
  return button;
}

/**
 * @param {string} id
 * @param {string} title
 * @param {Child[]} children
 */
function part(id, title, ...children) {
  const made = element('div', 'part', element('h3', '', title), ...children);
  made.id = id;
  return made;
}

/** @param {Step} step */
function samplesOf(step) {
  const slow = slowCallbackOf(step);
  const lines = slow ? hotLinesOf(slow) : [];
  if (!slow || lines.length === 0) return [];

  const { stack } = lines[0];
  const title = slow.steps > 1 ? `Time in this callback's ${count(slow.steps, 'step')}` : 'Time in this callback';
  return [
    part('hot-lines', title, ...lines.slice(0, MAX_HOT_LINES).map(({ site, time }) => {
      return sourceButton(site, functionName(site), element('span', 'time', duration(time)));
    })),
    part('stack', 'Sampled stack',
      ...stack.slice(0, MAX_FRAMES).map((frame) => sourceButton(frame, functionName(frame))),
      stack.length > MAX_FRAMES && element('p', 'note', `and ${count(stack.length - MAX_FRAMES, 'more frame')}`)),
  ];
}

/** @param {Step} step */
function causesOf(step) {
  const links = [];
  let oldest = step;
  for (let cause = parentOf(step); cause && links.length < MAX_CAUSES; cause = parentOf(cause)) {
    links.push(linkTo(cause.moment, `item ${laneOf(cause)}`,
      element('span', 'kind', cause.kind),
      element('b', '', nameOf(cause)),
      placeElement(siteOf(oldest.site))));
    oldest = cause;
  }
  if (!step.parent) return undefined;
  const rest = parentOf(oldest) ? 'The chain goes on from the last of these.' : 'Earlier causes were not kept.';
  return part('causes', 'Caused by', ...links, Boolean(oldest.parent) && element('p', 'note', rest));
}

/** @param {Step} step */
function showStep(step) {
  const [ran, scheduled] = [siteOf(step.ran), siteOf(step.site)];
  fill(byId('step-time'), `${duration(step.end - step.start)}, at ${duration(step.start)}`);
  fill(byId('details'),
    element('p', `step-name ${laneOf(step)}`, element('span', 'kind', step.kind), element('b', '', nameOf(step))),
    element('div', 'part',
      ran && step.kind !== 'script' && sourceButton(ran, 'Function'),
      scheduled && sourceButton(scheduled, 'Scheduled at')),
    ...samplesOf(step),
    causesOf(step));
}

/**
 * Returns where a step starts: after its await if it has one, or else at the top of its function.
 * @param {Step} step
 */
function startOf(step) {
  const [ran, scheduled] = [siteOf(step.ran), siteOf(step.site)];
  const resumes = step.kind === 'promise' && scheduled && /\bawait\b/.test(scheduled.code);
  return resumes ? scheduled : (ran ?? scheduled);
}

/** @param {number} index */
function siteAt(index) {
  const { type, site, step } = moments[index];
  return type === 'begin' || type === 'outline' ? startOf(stepOf(step)) : siteOf(site);
}

/** @param {number} index */
function showLineOf(index) {
  const step = stepOf(moments[index].step);
  const slow = slowCallbackOf(step);
  const hotLines = slow ? hotLinesOf(slow) : [];
  const scheduled = siteOf(step.site);
  const thrown = index === moments.length - 1 ? siteOf(recording.thrownAt) : undefined;

  /** @type {Tag[]} */
  const tags = hotLines.map(({ site, time }) => ({ site, text: duration(time), className: 'alarm' }));
  if (scheduled) tags.push({ site: scheduled, text: 'scheduled here', className: laneOf(step) });
  if (thrown) tags.push({ site: thrown, text: 'thrown here', className: 'alarm' });

  const isSlowStart = step.id === slow?.longest && index === step.moment && slow.duration >= NOTICEABLE;
  const culprit = thrown ?? (isSlowStart ? hotLines[0]?.site : undefined);
  const own = culprit ?? siteAt(index);
  if (own) {
    showSource(own, `current ${culprit ? 'alarm' : laneOf(step)}`, tags);
    return;
  }

  // A moment without a line of its own leaves the source where it was.
  let earlier = index;
  while (earlier > 0 && !siteAt(earlier)) earlier--;
  showSource(siteAt(earlier) ?? recording.sites[0], '', tags);
}

/** @param {number} index */
export function showDetails(index) {
  showStep(stepOf(moments[index].step));
  showLineOf(index);
}
