// Finding steps by their kind, function, file, line of code or output.
/** @import { Step } from './format' */
import { byId, fill, inputById } from './dom.js';
import { currentStep, position, seek } from './position.js';
import { laneOf, moments, recording, stepOf, steps } from './recording.js';
import { number, place } from './words.js';

/** @type {Step[]} */
let found = [];
/** @type {Set<Step> | undefined} */
let foundSet;

/**
 * Returns undefined while nothing is being searched for.
 * @param {Step} step
 */
export function isFound(step) {
  return foundSet?.has(step);
}

/** @param {string} query In lower case. */
function find(query) {
  /** @param {string} text */
  const matches = (text) => text.toLowerCase().includes(query);
  const sites = [false, ...recording.sites.map((site) => [site.function, place(site), site.code].some(matches))];
  const byMoment = new Set();
  for (const moment of moments) {
    if (sites[moment.site ?? 0] || (moment.text && matches(moment.text))) byMoment.add(stepOf(moment.step));
  }
  for (const slow of recording.slowest) {
    if (slow.samples.some((sample) => sample.stack.some((site) => sites[site]))) byMoment.add(stepOf(slow.longest));
  }
  return steps.filter((step) => {
    return sites[step.ran ?? 0] || sites[step.site ?? 0] || byMoment.has(step) || matches(step.kind) || matches(laneOf(step));
  });
}

export function showMatchCount() {
  const at = position.inSummary ? -1 : found.indexOf(currentStep());
  const text = at >= 0 ? `${number(at + 1)} of ${number(found.length)}` : `${number(found.length)} found`;
  fill(byId('matches'), foundSet && text);
}

/** @param {boolean} backwards */
function goToMatch(backwards) {
  const from = position.inSummary ? -1 : currentStep()?.index;
  const next = backwards
    ? (found.findLast((step) => step.index < from) ?? found.at(-1))
    : (found.find((step) => step.index > from) ?? found[0]);
  if (next) seek(next.moment, true);
}

/** @param {() => void} changed */
export function startSearch(changed) {
  const box = inputById('search');
  box.oninput = () => {
    const query = box.value.trim().toLowerCase();
    found = query ? find(query) : [];
    foundSet = query ? new Set(found) : undefined;
    showMatchCount();
    changed();
  };
  box.onkeydown = (event) => {
    if (event.key === 'Enter') goToMatch(event.shiftKey);
    if (event.key !== 'Escape') return;
    event.preventDefault(); // That would clear the search.
    box.blur();
  };
}
