// The timeline: a lane for each phase, and a bar for each step.
const [HEAD, LANE_HEIGHT, SLOT] = [20, 24, 124];

const usedLanes = new Set(steps.map(laneOf));
const lanes = [...new Set(['main', ...PHASES, ...DRAINS, ...usedLanes])].filter((lane) => usedLanes.has(lane));
const poolTracks = work.reduce((count, piece) => Math.max(count, piece.track + 1), 0);
const arrow = document.createElementNS('http://www.w3.org/2000/svg', 'path');
let visibleWidth;

// Unless the timeline is to scale, each step gets one slot, and the time between steps a gap.
function positionOf(time) {
  const width = visibleWidth - 8;
  const [first, last] = [steps[0], steps.at(-1)];
  if (byId('to-scale').checked) return 4 + (Math.min(time, last.end) - first.start) / (last.end - first.start || 1) * width;

  let [low, high] = [0, steps.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (steps[middle].start <= time) low = middle;
    else high = middle - 1;
  }
  const slot = Math.max(SLOT, width / steps.length);
  const { start, end } = steps[low];
  const fraction = time <= end ? 0.9 * (time - start) / (end - start || 1) :
    0.9 + 0.1 * Math.min((time - end) / ((steps[low + 1]?.start ?? time) - end), 1);
  return 4 + (low + Math.max(fraction, 0)) * slot;
}

function formatTime(microseconds) {
  return microseconds < 1000 ? `${microseconds.toFixed(0)} µs` : `${(microseconds / 1000).toFixed(1)} ms`;
}

function newBar(className, label, row, { start, end }) {
  const bar = element('div', `bar ${className}`, label);
  const left = positionOf(start);
  bar.box = { left, width: Math.max(positionOf(end) - left, 3), top: HEAD + row * LANE_HEIGHT + 2 };
  for (const [name, pixels] of Object.entries(bar.box)) bar.style[name] = `${pixels}px`;
  bar.title = `${label}: ${formatTime(end - start)}, at ${formatTime(start)}`;
  return bar;
}

function turnMarks() {
  const marks = [];
  steps.forEach((step, index) => {
    if (browser || step.turn === steps[index - 1]?.turn) return;
    const left = positionOf(step.start) - 4;
    if (marks.length > 0 && left - parseFloat(marks.at(-1).style.left) < 50) return;
    marks.push(element('div', 'turn', step.turn === 0 ? 'start' : `turn ${step.turn}`));
    marks.at(-1).style.left = `${left}px`;
  });
  return marks;
}

function drawTimeline(seek) {
  const poolNames = Array.from({ length: poolTracks }, (_, track) => element('div', 'pool', `pool ${track + 1}`));
  byId('lane-names').replaceChildren(...lanes.map((lane) => element('div', lane, lane)), ...poolNames);

  visibleWidth = byId('scroller').clientWidth;
  const drawing = document.createElementNS('http://www.w3.org/2000/svg', 'svg');
  drawing.append(arrow);
  for (const step of steps) {
    step.bar = newBar(laneOf(step), labelOf(step), lanes.indexOf(laneOf(step)), step);
    step.bar.onclick = () => seek(step.moment);
  }
  const pool = work.map((piece) => newBar('pool', piece.name, lanes.length + piece.track, piece));
  const { style } = byId('lanes');
  style.width = `${Math.max(positionOf(steps.at(-1).end) + 4, visibleWidth)}px`;
  style.height = `${HEAD + (lanes.length + poolTracks) * LANE_HEIGHT}px`;
  byId('lanes').replaceChildren(...turnMarks(), ...steps.map((step) => step.bar), ...pool, drawing);
}

// Marks the current step, with an arrow from the one that scheduled it.
function markTimeline(current) {
  steps.forEach((step, index) => {
    step.bar.classList.toggle('current', index === current);
    step.bar.classList.toggle('future', index > current);
  });
  const to = steps[current].bar.box;
  const from = steps[steps[current].parent]?.bar.box;
  const scroller = byId('scroller');
  if (to.left < scroller.scrollLeft || to.left + to.width > scroller.scrollLeft + scroller.clientWidth) {
    scroller.scrollLeft = to.left - scroller.clientWidth / 2;
  }
  if (!from) {
    arrow.removeAttribute('d');
    return;
  }
  const [x, y] = [from.left + from.width / 2, to.top + 10];
  const start = from.top === to.top ? `M${from.left + from.width},${y}` : `M${x},${from.top < to.top ? from.top + 19 : from.top} V${y}`;
  arrow.setAttribute('d', `${start} H${to.left - 4} m-5,-4 l5,4 l-5,4`);
}
