// Which view and which moment are shown, and their place in the page's address.
import { moments, stepOf } from './recording.js';

/** How long the address lags behind. Browsers refuse to change it as fast as a key repeats. */
const ADDRESS_DELAY = 150;

export const position = { inSummary: true, index: 0 };

/** @type {((jumped: boolean) => void)[]} */
const listeners = [];
let addressTimer = 0;

/** @param {(jumped: boolean) => void} listener Is told whether the move was more than a step. */
export function onMove(listener) {
  listeners.push(listener);
}

export function currentStep() {
  return stepOf(moments[position.index].step);
}

/**
 * @param {number} index
 * @param {boolean} jumped
 */
function show(index, jumped) {
  position.inSummary = false;
  position.index = Math.max(Math.min(index, moments.length - 1), 0);
  for (const listener of listeners) listener(jumped);
}

/**
 * @param {number} index That of a moment.
 * @param {boolean} [jumped]
 */
export function seek(index, jumped = false) {
  if (moments.length === 0) return;
  const leavesSummary = position.inSummary;
  show(index, jumped);

  const address = `#${position.index + 1}`;
  clearTimeout(addressTimer);
  if (leavesSummary) history.pushState(null, '', address);
  else addressTimer = setTimeout(() => history.replaceState(null, '', address), ADDRESS_DELAY);
}

/** @param {string} address */
export function visit(address) {
  if (address !== location.hash) history.pushState(null, '', address);
  followAddress();
}

export function followAddress() {
  clearTimeout(addressTimer);
  const number = parseInt(location.hash.slice(1), 10);
  if (Number.isInteger(number) && moments.length > 0) {
    show(number - 1, true);
    return;
  }
  position.inSummary = true;
  for (const listener of listeners) listener(true);
}
