// Drawing the timeline. It is a canvas, and steps that share a pixel are drawn once.
/** @import { Step, Work } from './format' */
import { byId, element, fill } from './dom.js';
import { currentStep } from './position.js';
import { DRAINS, PHASES, firstWhere, laneOf, parentOf, recording, steps } from './recording.js';
import { isFound } from './search.js';
import { axisMarks, endOf, pixelOf, startOf, unitsAt, viewport } from './viewport.js';
import { count, labelOf, number } from './words.js';

/** These are as in page.css. */
const [AXIS_HEIGHT, ROW_HEIGHT] = [20, 24];
const [BAR_HEIGHT, PADDING, LEAST_LABEL, MAX_POOL_ROWS] = [18, 5, 28, 4];

export const canvas = /** @type {HTMLCanvasElement} */ (byId('canvas'));
const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
const colors = { text: '', faint: '', rule: '', panel: '' };

const stepsByLane = Map.groupBy(steps, laneOf);
const laneOrder = new Set(['main', ...PHASES, ...[...stepsByLane.keys()].filter((lane) => !DRAINS.includes(lane)), ...DRAINS]);
const lanes = [...laneOrder].filter((lane) => stepsByLane.has(lane));
const poolRows = [...Map.groupBy(recording.work.toSorted((a, b) => a.start - b.start), (work) => work.track % MAX_POOL_ROWS).values()];

const turnRows = recording.browser ? 0 : 1;
const rowNames = [
  ...Array.from({ length: turnRows }, () => element('div', 'turns', 'turn')),
  ...lanes.map((lane) => element('div', lane, lane)),
  ...poolRows.map((_, index) => element('div', 'pool', `pool ${index + 1}`)),
];
fill(byId('lane-names'), ...rowNames);

/** The first and last step of each turn. */
const turns = [...Map.groupBy(steps.filter((step) => step.lane !== 'main' && step.turn > 0), (step) => step.turn).values()]
  .map((own) => ({ first: own[0], last: own[own.length - 1] }));

/** @param {number} row */
const topOf = (row) => AXIS_HEIGHT + row * ROW_HEIGHT + (ROW_HEIGHT - BAR_HEIGHT) / 2;
/** @param {Step} step */
const rowOf = (step) => turnRows + lanes.indexOf(laneOf(step));

/**
 * Returns the pixels of a bar, without what lies far outside the canvas.
 * @param {number} start
 * @param {number} end
 */
function extentOf(start, end) {
  const left = Math.max(pixelOf(start), -PADDING);
  return { left, width: Math.max(Math.min(pixelOf(end), viewport.pixels + PADDING) - left, 1.5) };
}

/**
 * Writes as much of a label as fits between two pixels.
 * @param {string} text
 * @param {{ left: number, right: number, row: number, color: string }} where
 */
function drawLabel(text, { left, right, row, color }) {
  const x = Math.max(left, 0) + PADDING;
  const room = Math.min(right, viewport.pixels) - x - 2;
  if (room < LEAST_LABEL) return;
  if (context.measureText(text).width > room) {
    const characters = [...text].slice(0, room / 3);
    const tooLong = firstWhere([...characters.keys()], (i) => context.measureText(`${characters.slice(0, i + 1).join('')}…`).width > room);
    text = `${characters.slice(0, tooLong).join('')}…`;
  }
  context.fillStyle = color;
  context.fillText(text, x, topOf(row) + BAR_HEIGHT / 2 + 4);
}

/**
 * @param {{ left: number, width: number }} extent
 * @param {number} row
 * @param {string} color
 * @param {number} opacity
 */
function drawBar({ left, width }, row, color, opacity) {
  context.fillStyle = color;
  context.globalAlpha = opacity;
  context.beginPath();
  context.roundRect(left, topOf(row), width > 4 ? width - 1 : width, BAR_HEIGHT, width > 8 ? 3 : 0);
  context.fill();
  context.globalAlpha = 1;
}

function drawGrid() {
  for (const { x, label } of axisMarks()) {
    context.fillStyle = colors.rule;
    context.fillRect(Math.round(x), 4, 1, canvas.clientHeight);
    context.fillStyle = colors.faint;
    if (x + PADDING + context.measureText(label).width < viewport.pixels) context.fillText(label, x + PADDING, 14);
  }
  context.fillStyle = colors.rule;
  for (const row of rowNames.keys()) context.fillRect(0, AXIS_HEIGHT + row * ROW_HEIGHT, viewport.pixels, 1);
}

function drawGaps() {
  const spacing = 9;
  const height = canvas.clientHeight - AXIS_HEIGHT;
  const gaps = recording.sections.slice(1).map((section, i) => {
    return { ...extentOf(unitsAt(recording.sections[i].end), unitsAt(section.start)), dropped: section.dropped };
  });
  for (const { left, width, dropped } of gaps.filter((gap) => gap.left < viewport.pixels && gap.width > 2)) {
    context.save();
    context.beginPath();
    context.rect(left, AXIS_HEIGHT, width, height);
    context.clip();
    context.beginPath();
    for (let x = left - height; x < left + width; x += spacing) {
      context.moveTo(x, AXIS_HEIGHT + height);
      context.lineTo(x + height, AXIS_HEIGHT);
    }
    context.strokeStyle = colors.rule;
    context.stroke();
    context.restore();

    const label = `${count(dropped, 'event')} dropped`;
    const hasRoom = turnRows > 0 && context.measureText(label).width + 3 * PADDING < width;
    if (hasRoom) drawLabel(label, { left, right: left + width, row: 0, color: colors.text });
  }
}

function drawTurns() {
  for (let i = firstWhere(turns, (turn) => endOf(turn.last) >= viewport.from); i < turns.length; i++) {
    const { first, last } = turns[i];
    const extent = extentOf(startOf(first), endOf(last));
    if (extent.left > viewport.pixels) return;
    if (extent.width < 6) continue;
    drawBar(extent, 0, colors.faint, 0.16);
    drawLabel(`turn ${number(first.turn)}`, { left: extent.left, right: extent.left + extent.width, row: 0, color: colors.text });
  }
}

/** @param {string} lane */
function drawLane(lane) {
  const own = stepsByLane.get(lane) ?? [];
  const row = rowOf(own[0]);
  const color = getComputedStyle(rowNames[row]).color;
  const current = currentStep();
  // A strong bar is drawn even over a faint one, so that no match is lost in a crowd.
  let [faintUpTo, strongUpTo] = [-Infinity, -Infinity];
  for (let i = firstWhere(own, (step) => endOf(step) >= viewport.from); i < own.length; i++) {
    const step = own[i];
    const extent = extentOf(startOf(step), endOf(step));
    if (extent.left > viewport.pixels) return;
    const right = extent.left + extent.width;
    const isStrong = isFound(step) ?? (viewport.toScale || step.index <= current.index);
    if (right - 1 < (isStrong ? strongUpTo : Math.max(faintUpTo, strongUpTo))) continue;

    if (isStrong) strongUpTo = right;
    else faintUpTo = right;
    drawBar(extent, row, color, isStrong ? 1 : 0.22);
    if (extent.width > LEAST_LABEL) drawLabel(labelOf(step), { left: extent.left, right, row, color: isStrong ? colors.panel : colors.text });
  }
}

/**
 * @param {Work[]} jobs
 * @param {number} index
 */
function drawPoolRow(jobs, index) {
  const row = turnRows + lanes.length + index;
  const color = getComputedStyle(rowNames[row]).color;
  let drawnUpTo = -Infinity;
  for (const [i, job] of jobs.entries()) {
    const end = unitsAt(job.end);
    if (end < viewport.from) continue;
    const extent = extentOf(unitsAt(job.start), end);
    const right = extent.left + extent.width;
    if (extent.left > viewport.pixels) return;
    if (right - 1 < drawnUpTo) continue;
    drawnUpTo = right;
    drawBar(extent, row, color, 1);

    // A short job has its name after it, as far as the next.
    const next = i + 1 < jobs.length ? pixelOf(unitsAt(jobs[i + 1].start)) : Infinity;
    if (extent.width > 2 * LEAST_LABEL) drawLabel(job.name, { left: extent.left, right: Math.min(right, next), row, color: colors.panel });
    else drawLabel(job.name, { left: right, right: next, row, color });
  }
}

/** Outlines the current step, and joins it to the one that caused it. */
function drawCurrent() {
  const step = currentStep();
  if (endOf(step) < viewport.from) return;
  const { left, width } = extentOf(startOf(step), endOf(step));
  const top = topOf(rowOf(step));
  context.strokeStyle = colors.text;
  context.lineWidth = 2;
  context.beginPath();
  context.roundRect(left - 1.5, top - 2, width + 2, BAR_HEIGHT + 4, 4);
  context.stroke();

  const parent = parentOf(step);
  if (!parent || left > viewport.pixels) return;
  const from = Math.max(pixelOf(endOf(parent)), -PADDING);
  const fromY = topOf(rowOf(parent)) + BAR_HEIGHT;
  const bend = Math.max(left - 24, from);
  context.lineWidth = 1;
  context.setLineDash([4, 3]);
  context.beginPath();
  context.moveTo(from, fromY + 2);
  context.lineTo(bend, fromY + 2);
  context.quadraticCurveTo(bend, top + BAR_HEIGHT / 2, left - 2, top + BAR_HEIGHT / 2);
  context.stroke();
}

export function paint() {
  const height = AXIS_HEIGHT + rowNames.length * ROW_HEIGHT;
  canvas.style.height = `${height}px`;
  canvas.width = viewport.pixels * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  context.scale(devicePixelRatio, devicePixelRatio);

  const panel = getComputedStyle(byId('timeline-panel'));
  Object.assign(colors, {
    text: panel.color, rule: panel.borderTopColor, panel: panel.backgroundColor, faint: getComputedStyle(canvas).color,
  });
  context.font = `11px ${panel.fontFamily}`;

  drawGrid();
  drawGaps();
  if (turnRows > 0) drawTurns();
  lanes.forEach(drawLane);
  poolRows.forEach(drawPoolRow);
  drawCurrent();
}

/**
 * Returns the step under a point, or a very near one.
 * @param {number} x
 * @param {number} y
 */
export function stepAt(x, y) {
  const reach = 4;
  const own = stepsByLane.get(lanes[Math.floor((y - AXIS_HEIGHT) / ROW_HEIGHT) - turnRows]) ?? [];
  const next = firstWhere(own, (step) => pixelOf(endOf(step)) >= x);
  const [before, after] = [own[next - 1], own[next]];
  const toBefore = before ? x - pixelOf(endOf(before)) : Infinity;
  const toAfter = after ? pixelOf(startOf(after)) - x : Infinity;
  if (Math.min(toBefore, toAfter) > reach) return undefined;
  return toAfter <= toBefore ? after : before;
}
