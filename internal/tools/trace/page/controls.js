// The buttons and the keys.
import { byId, fill, inputById } from './dom.js';
import { currentStep, followAddress, position, seek, visit } from './position.js';
import { moments, parentOf, steps } from './recording.js';
import { fitAll, fitStep, panBy, zoomBy } from './timeline.js';
import { number } from './words.js';

const PLAY_INTERVAL = 900;

let player = 0;

function pause() {
  clearInterval(player);
  player = 0;
  fill(byId('play'), 'Play');
}

function togglePlay() {
  if (player) {
    pause();
    return;
  }
  if (position.index === moments.length - 1) seek(0);
  player = setInterval(() => seek(position.index + 1), PLAY_INTERVAL);
  fill(byId('play'), 'Pause');
}

/** @param {number} direction */
function skip(direction) {
  seek(steps[currentStep().index + direction]?.moment ?? direction * Infinity);
}

function goToCause() {
  const cause = parentOf(currentStep());
  if (cause) visit(`#${cause.moment + 1}`);
}

/** @param {number} direction */
function move(direction) {
  seek(position.inSummary ? position.index : position.index + direction);
}

/** @type {Record<string, () => void>} */
const KEYS_EVERYWHERE = {
  ArrowLeft: () => move(-1),
  ArrowRight: () => move(+1),
  '/': () => inputById('search').select(),
  '?': () => byId('keys').togglePopover(),
  s: () => visit('#summary'),
};

/** @type {Record<string, () => void>} */
const KEYS_IN_TIMELINE = {
  ArrowUp: () => skip(-1),
  ArrowDown: () => skip(+1),
  Home: () => seek(0),
  End: () => seek(Infinity),
  ' ': togglePlay,
  c: goToCause,
  '+': () => zoomBy(2),
  '=': () => zoomBy(2),
  '-': () => zoomBy(1 / 2),
  0: fitAll,
  f: fitStep,
  'Shift+ArrowLeft': () => panBy(-1 / 4),
  'Shift+ArrowRight': () => panBy(+1 / 4),
};

/**
 * Reports whether the control that has the focus has its own use for a key.
 * @param {KeyboardEvent} event
 */
function belongsToTarget({ target, key }) {
  if (!(target instanceof HTMLElement)) return false;
  if (target.matches('#search')) return true;
  if (target.matches('.pane')) return /^(Arrow|Home|End)/.test(key);
  return key === ' ' && target.matches('button, #to-scale');
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey || belongsToTarget(event)) return;
  const name = event.shiftKey && event.key.startsWith('Arrow') ? `Shift+${event.key}` : event.key;
  const action = KEYS_EVERYWHERE[name] ?? (position.inSummary ? undefined : KEYS_IN_TIMELINE[name]);
  if (!action) return;
  event.preventDefault();
  action();
}

/** @param {MouseEvent} event */
function click(event) {
  if (!(event.target instanceof Element)) return;
  // What the mouse has pressed does not keep the focus, or it would take the keys.
  const focused = document.activeElement;
  if (event.detail > 0 && focused instanceof HTMLElement && focused.matches('button, a, .pane')) focused.blur();

  const link = event.target.closest('a');
  if (link && !event.ctrlKey && !event.metaKey && !event.shiftKey) {
    event.preventDefault();
    visit(link.hash);
  }
}

export function showControls() {
  if (position.inSummary || position.index === moments.length - 1) pause();
  inputById('position').value = String(position.index);
  fill(byId('counter'), `${number(position.index + 1)} / ${number(moments.length)}`);
}

export function startControls() {
  const buttons = {
    back: () => move(-1),
    play: togglePlay,
    forward: () => move(+1),
    skip: () => skip(+1),
    'zoom-in': () => zoomBy(2),
    'zoom-out': () => zoomBy(1 / 2),
    'fit-all': fitAll,
    'fit-step': fitStep,
  };
  for (const [id, action] of Object.entries(buttons)) byId(id).onclick = action;

  const slider = inputById('position');
  slider.max = String(moments.length - 1);
  slider.oninput = () => seek(slider.valueAsNumber);
  addEventListener('keydown', pressKey);
  addEventListener('click', click);
  addEventListener('hashchange', followAddress);
}
