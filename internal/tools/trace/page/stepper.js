// The step-through view, and the controls.
const [MAX_CHIPS, MAX_LINES, MAX_LINE_LENGTH, PLAY_INTERVAL] = [12, 400, 400, 900];
const QUEUE_NAMES = { check: 'immediates', poll: 'I/O', task: 'tasks', render: 'frames' };

let position = 0;
let player;

function showPhases(step) {
  const pill = (lane) => element('li', `${lane} ${lane === step.lane || lane === laneOf(step) ? 'current' : ''}`, lane);
  const turn = step.lane === 'main' ? 'Outside the loop' : step.turn === 0 ? 'Before turn 1' : `Turn ${step.turn}`;
  byId('phases').replaceChildren(
    element('li', 'caption', browser ? 'The loop' : turn), ...PHASES.map(pill),
    element('li', 'caption', 'after each callback'), ...DRAINS.map(pill));
}

// A moment without a line of its own leaves the source where it was.
function showSource(moment, step) {
  const current = sites[moment.site];
  const anchor = current ?? sites[moments.findLast((earlier, index) => index < position && earlier.site >= 0)?.site] ?? sites[0];
  if (!anchor) return;
  const file = files[anchor.file];
  file.lines ??= file.text.trimEnd().split(/\r?\n/);
  const first = Math.max(anchor.line - MAX_LINES / 2, 1);
  const rows = file.lines.slice(first - 1, first + MAX_LINES).map((text, offset) => {
    const row = element('div', first + offset === current?.line ? `current ${laneOf(step)}` : '', text.slice(0, MAX_LINE_LENGTH));
    row.dataset.line = first + offset;
    return row;
  });
  const view = byId('source');
  byId('file').textContent = file.name;
  view.replaceChildren(...rows);
  const top = rows[anchor.line - first]?.offsetTop ?? 0;
  if (top < view.scrollTop || top > view.scrollTop + view.clientHeight - 24) view.scrollTop = top - view.clientHeight / 2;
}

function showQueues(queues) {
  const names = [...DRAINS, ...(browser ? PHASES : ['poll', 'check', 'timers'])];
  byId('queues').replaceChildren(...names.map((name) => {
    const items = queues[name] ?? [];
    const row = element('div', `queue ${name}`);
    row.append(element('b', '', QUEUE_NAMES[name] ?? name));
    for (const item of items.slice(0, MAX_CHIPS)) {
      row.append(Object.assign(element('span', 'chip', labelOf(item)), { title: sites[item.site]?.code ?? '' }));
    }
    if (items.length > MAX_CHIPS) row.append(`and ${items.length - MAX_CHIPS} more`);
    return row;
  }));
}

function showOutput(printed, moment) {
  const view = byId('output');
  view.replaceChildren(...printed.map((each) => element('span', `${each.error ? 'error' : ''} ${each === moment ? 'current' : ''}`, each.text)));
  view.scrollTop = view.scrollHeight;
}

function seek(index) {
  position = Math.max(Math.min(index, moments.length - 1), 0);
  const moment = moments[position];
  const step = steps[moment.step];
  const { queues, output } = stateAt(position);
  markTimeline(moment.step);
  showPhases(step);
  showSource(moment, step);
  showQueues(queues);
  showOutput(output, moment);
  byId('explanation').textContent = explain(position);
  byId('position').value = position;
  byId('counter').textContent = `${position + 1} / ${moments.length}`;
  history.replaceState(null, '', `#${position + 1}`);
  if (player && position === moments.length - 1) togglePlay();
}

function skip(direction) {
  seek(steps[moments[position].step + direction]?.moment ?? direction * Infinity);
}

function togglePlay() {
  if (!player && position === moments.length - 1) seek(0);
  player = player ? clearInterval(player) : setInterval(() => seek(position + 1), PLAY_INTERVAL);
  byId('play').textContent = player ? 'Pause' : 'Play';
}

function redraw() {
  drawTimeline(seek);
  seek(position);
}

function start() {
  const keys = {
    ArrowLeft: () => seek(position - 1),
    ArrowRight: () => seek(position + 1),
    ArrowUp: () => skip(-1),
    ArrowDown: () => skip(+1),
    Home: () => seek(0),
    End: () => seek(Infinity),
    ' ': togglePlay,
  };
  addEventListener('keydown', (event) => {
    if (!keys[event.key] || event.altKey || event.metaKey || (event.key === ' ' && event.target !== document.body)) return;
    event.preventDefault();
    keys[event.key]();
  });
  addEventListener('resize', redraw);
  byId('back').onclick = keys.ArrowLeft;
  byId('forward').onclick = keys.ArrowRight;
  byId('skip').onclick = keys.ArrowDown;
  byId('play').onclick = togglePlay;
  byId('to-scale').onchange = redraw;
  Object.assign(byId('position'), { max: moments.length - 1, oninput: (event) => seek(Number(event.target.value)) });

  byId('program').textContent = files[0]?.name ?? '';
  if (recording.truncated) byId('note').textContent = 'Only the start of this run was kept. A .json trace has all of it.';
  position = (parseInt(location.hash.slice(1), 10) || 1) - 1;
  redraw();
}

if (moments.length > 0) start();
else byId('explanation').textContent = 'Nothing ran.';
