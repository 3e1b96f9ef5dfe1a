// Zooming, panning and picking in the timeline.
import { byId, fill, inputById } from './dom.js';
import { canvas, paint, stepAt } from './painter.js';
import { currentStep, position, seek } from './position.js';
import { siteOf } from './recording.js';
import { endOf, keepInView, pan, pixelOf, showAll, startOf, viewport, zoom, zoomTo } from './viewport.js';
import { count, duration, nameOf, place } from './words.js';

/** A press that moves by more pixels than this is a drag. */
const CLICK_SLACK = 4;

let isFitted = false;

export function drawTimeline() {
  if (position.inSummary) return;
  viewport.pixels = Math.max(canvas.clientWidth, 1);
  paint();
  fill(byId('span'), `${viewport.toScale ? duration(viewport.span) : count(Math.round(viewport.span), 'step')} in view`);
}

/** @param {boolean} jumped */
export function followPosition(jumped) {
  viewport.pixels = Math.max(canvas.clientWidth, 1);
  const step = currentStep();
  if (!isFitted && viewport.toScale && position.index === 0) showAll();
  else if (!isFitted || (jumped && viewport.toScale)) zoomTo(step);
  else keepInView(step);
  isFitted = true;
  drawTimeline();
}

/**
 * Zooms around the current step, if that is in view.
 * @param {number} factor
 */
export function zoomBy(factor) {
  const step = currentStep();
  const pixel = pixelOf((startOf(step) + endOf(step)) / 2);
  zoom(factor, pixel >= 0 && pixel <= viewport.pixels ? pixel : viewport.pixels / 2);
  drawTimeline();
}

/** @param {number} screens */
export function panBy(screens) {
  pan(screens * viewport.pixels);
  drawTimeline();
}

export function fitAll() {
  showAll();
  drawTimeline();
}

export function fitStep() {
  zoomTo(currentStep());
  drawTimeline();
}

/** @param {WheelEvent} event */
function turnWheel(event) {
  event.preventDefault();
  if (event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(event.deltaX || event.deltaY);
  else zoom(Math.exp(-event.deltaY / 250), event.offsetX);
  drawTimeline();
}

/** @param {PointerEvent} event */
function hover({ offsetX, offsetY }) {
  const step = stepAt(offsetX, offsetY);
  canvas.style.cursor = step ? 'pointer' : '';
  canvas.title = step ? `${step.kind}: ${nameOf(step)} ${place(siteOf(step.ran))}\n${duration(step.end - step.start)}` : '';
}

/** @param {PointerEvent} press */
function drag(press) {
  if (press.button !== 0) return;
  let [lastX, hasMoved] = [press.clientX, false];
  canvas.setPointerCapture(press.pointerId);
  canvas.onpointermove = ({ clientX }) => {
    hasMoved ||= Math.abs(clientX - press.clientX) > CLICK_SLACK;
    if (!hasMoved) return;
    pan(lastX - clientX);
    lastX = clientX;
    drawTimeline();
  };
  canvas.onpointerup = canvas.onpointercancel = ({ type, offsetX, offsetY }) => {
    canvas.onpointermove = hover;
    canvas.onpointerup = canvas.onpointercancel = null;
    const step = stepAt(offsetX, offsetY);
    if (step && !hasMoved && type === 'pointerup') seek(step.moment);
  };
}

export function startTimeline() {
  const toScale = inputById('to-scale');
  toScale.checked = viewport.toScale;
  toScale.onchange = () => {
    if (!toScale.matches(':focus-visible')) toScale.blur(); // After a click, Space should still play.
    viewport.toScale = toScale.checked;
    if (toScale.checked) fitAll();
    else fitStep();
  };
  canvas.addEventListener('wheel', turnWheel, { passive: false });
  canvas.onpointerdown = drag;
  canvas.onpointermove = hover;
  addEventListener('resize', drawTimeline);
  matchMedia('(prefers-color-scheme: dark)').addEventListener('change', drawTimeline);
}
