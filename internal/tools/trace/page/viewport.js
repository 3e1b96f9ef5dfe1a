// The part of the run that the timeline shows. It is measured in units: microseconds when the
// timeline is to scale, and otherwise steps, which then all have the same width.
/** @import { Step } from './format' */
import { firstWhere, recording, steps } from './recording.js';
import { duration, roundTimes } from './words.js';

/** A run of up to so many steps is for reading one by one. */
const FEW_STEPS = 60;
/** The share of its unit that a step fills, and the width that its label needs. */
const [STEP_SHARE, STEP_PIXELS] = [0.92, 116];
const LABEL_PIXELS = 110;

export const viewport = { toScale: steps.length > FEW_STEPS, from: 0, span: 1, pixels: 1 };

function length() {
  return viewport.toScale ? recording.duration : steps.length;
}

/**
 * @param {number} from
 * @param {number} span
 */
function moveTo(from, span) {
  viewport.span = Math.min(span, length());
  viewport.from = Math.max(Math.min(from, length() - viewport.span), 0);
}

/** @param {number} time */
export function unitsAt(time) {
  if (viewport.toScale) return time;
  const index = firstWhere(steps, (step) => step.start > time) - 1;
  if (index < 0) return 0;
  const { start, end } = steps[index];
  if (time < end) return index + (STEP_SHARE * (time - start)) / (end - start);
  const pause = (steps[index + 1]?.start ?? recording.duration) - end;
  return index + STEP_SHARE + (pause > 0 ? ((1 - STEP_SHARE) * (time - end)) / pause : 0);
}

/** @param {Step} step */
export function startOf(step) {
  return viewport.toScale ? step.start : step.index;
}

/** @param {Step} step */
export function endOf(step) {
  return viewport.toScale ? step.end : step.index + STEP_SHARE;
}

/** @param {number} units */
export function pixelOf(units) {
  return ((units - viewport.from) / viewport.span) * viewport.pixels;
}

/** Returns the marks of the time axis. */
export function axisMarks() {
  const { from, span, pixels } = viewport;
  if (viewport.toScale) {
    return roundTimes(from, from + span, pixels / LABEL_PIXELS).map(({ time, label }) => ({ x: pixelOf(time), label }));
  }
  const interval = Math.ceil((0.6 * LABEL_PIXELS * span) / pixels);
  const marks = [];
  for (let i = Math.ceil(from / interval) * interval; i < Math.min(from + span, steps.length); i += interval) {
    marks.push({ x: pixelOf(i), label: duration(steps[i].start) });
  }
  return marks;
}

/**
 * @param {number} factor
 * @param {number} pixel The one that stays in its place.
 */
export function zoom(factor, pixel) {
  const span = Math.max(viewport.span / factor, Math.min(2, length()));
  moveTo(viewport.from + (pixel / viewport.pixels) * (viewport.span - span), span);
}

/** @param {number} pixels */
export function pan(pixels) {
  moveTo(viewport.from + (pixels / viewport.pixels) * viewport.span, viewport.span);
}

export function showAll() {
  moveTo(0, length());
}

/** @param {Step} step */
function centreOn(step, span = viewport.span) {
  moveTo((startOf(step) + endOf(step) - span) / 2, span);
}

/** @param {Step} step */
export function zoomTo(step) {
  const leastMicroseconds = 100;
  centreOn(step, viewport.toScale ? Math.max(1.6 * (step.end - step.start), leastMicroseconds) : viewport.pixels / STEP_PIXELS);
}

/** @param {Step} step */
export function keepInView(step) {
  const isHidden = endOf(step) < viewport.from || startOf(step) > viewport.from + viewport.span;
  const isCut = startOf(step) < viewport.from || endOf(step) > viewport.from + viewport.span;
  if (isHidden || (isCut && endOf(step) - startOf(step) < viewport.span)) centreOn(step);
}
