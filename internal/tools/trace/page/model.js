// The recording, and what can be worked out from it. page.go describes its fields.
const recording = JSON.parse(document.getElementById('recording').textContent);
const { browser } = recording;
const [files, sites, steps, moments, work] = ['files', 'sites', 'steps', 'moments', 'work'].map((name) => recording[name] ?? []);
const [CALLBACK, TICK, MICROTASK] = [0, 1, 2];

const PHASES = browser ? ['task', 'render', 'idle'] : ['pending', 'poll', 'check', 'close', 'timers'];
const DRAINS = browser ? ['microtasks'] : ['ticks', 'microtasks'];

// Everything of the script's reaches the page through here, as text.
function element(tag, className = '', text = '') {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

function byId(id) {
  return document.getElementById(id);
}

function laneOf(step) {
  return [step.lane, 'ticks', 'microtasks'][step.level];
}

function placeOf(siteIndex) {
  const site = sites[siteIndex];
  if (!site) return '';
  return files.length > 1 ? `${files[site.file].name.split('/').pop()}:${site.line}` : `line ${site.line}`;
}

function labelOf({ kind, site }) {
  return [kind || 'I/O', placeOf(site)].filter(Boolean).join(' · ');
}

function queueOf(kind) {
  if (kind === 'tick') return 'ticks';
  if (kind === 'promise' || kind === 'microtask') return 'microtasks';
  if (browser) return { frame: 'render', idle: 'idle' }[kind] ?? 'task';
  return { timer: 'timers', immediate: 'check' }[kind] ?? 'poll';
}

// Links each step to its first moment, and to the step that scheduled it.
function link() {
  const schedulers = new Map();
  moments.forEach((moment, index) => {
    const step = steps[moment.step];
    if (moment.type === 'queue') {
      schedulers.set(moment.cause, moment.step);
    }
    if (moment.type === 'begin') Object.assign(step, { moment: index, parent: schedulers.get(step.cause) });
  });
}

// A queue moment is recorded just before its tick or microtask is added.
function backlogAt(index, name) {
  const moment = moments[index];
  if (moment.type !== 'queue' || moment.waits || queueOf(moment.kind) !== name) return moment[name];
  return Math.min(moments[index + 1]?.[name] ?? 0, moment[name] + 1);
}

// Ticks and microtasks run first in, first out, so those queued now are the next to run.
function upcoming(index, level, count) {
  const found = [];
  for (let i = moments[index].step + 1; i < steps.length && found.length < count; i++) {
    if (steps[i].level === level) found.push(steps[i]);
  }
  return found;
}

function stateAt(index) {
  const waiting = new Map();
  const output = [];
  for (const moment of moments.slice(0, index + 1)) {
    for (const cause of moment.left ?? []) waiting.delete(cause);
    if (moment.type === 'begin') waiting.delete(steps[moment.step].cause);
    if (moment.type === 'queue' && moment.waits) waiting.set(moment.cause, moment);
    if (moment.type === 'print') output.push(moment);
  }

  const queues = Object.groupBy(waiting.values(), (moment) => queueOf(moment.kind));
  queues.ticks = upcoming(index, TICK, backlogAt(index, 'ticks'));
  queues.microtasks = upcoming(index, MICROTASK, backlogAt(index, 'microtasks'));
  for (const name of ['timers', 'task', 'poll']) queues[name] &&= inRunningOrder(queues[name], moments[index].step);
  return { queues, output };
}

// Delays and priorities reorder these queues. What never runs goes last.
function inRunningOrder(items, stepIndex) {
  const nextRun = new Map();
  for (let i = steps.length - 1; i > stepIndex; i--) nextRun.set(steps[i].cause, i);
  const rank = (item) => nextRun.get(item.cause) ?? steps.length;
  return items.sort((a, b) => rank(a) - rank(b));
}

const WHY_IT_RUNS = {
  main: 'It runs outside any turn of the loop.',
  pending: 'The pending phase reports I/O that finished at once.',
  poll: 'The poll phase waits for I/O, and runs the callbacks of what has completed.',
  check: 'The check phase follows poll, and runs the immediates queued so far.',
  close: 'The close phase reports handles that have been closed.',
  timers: 'The timers phase ends each turn, and runs the timers that are due.',
  task: 'The loop runs one task: the oldest of the most urgent priority.',
  render: 'This is a rendering opportunity, which runs the frame callbacks requested before it.',
  idle: 'No task is ready, so the loop has an idle period.',
  ticks: 'Ticks run as soon as a callback returns, ahead of microtasks.',
  microtasks: 'Microtasks run until none is left, before the loop moves on.',
};

function explain(index) {
  const moment = moments[index];
  const step = steps[moment.step];
  const place = placeOf(moment.site);
  const subject = place ? `The code at ${place}` : 'A built-in';
  switch (moment.type) {
    case 'begin':
      if (step.kind === 'script') return 'The main script runs to its end before anything that it schedules.';
      return `The ${step.kind} callback${place && ` from ${place}`} runs. ${WHY_IT_RUNS[laneOf(step)] ?? ''}`;
    case 'print':
      return `${subject} prints.`;
    case 'queue':
      return `${subject} ${describeQueueing(index)}`;
    default:
      return describeEnd(moment);
  }
}

function describeQueueing(index) {
  const { kind, microtasks } = moments[index];
  if (!kind) return 'starts I/O, whose callback waits until it has completed.';
  if (kind !== 'promise') return `queues ${/^[aeiou]/.test(kind) ? 'an' : 'a'} ${kind} callback.`;
  if (backlogAt(index, 'microtasks') > microtasks) return 'waits on a promise that has settled, so its reaction is queued at once.';
  return 'waits on a pending promise. Nothing is queued until that settles.';
}

function describeEnd(moment) {
  const next = steps[moment.step + 1];
  if (!next) return recording.truncated ? 'The recording ends here.' : 'The program has ended.';
  return next.level === CALLBACK ? 'It returns, and the loop moves on.' : `It returns. The ${laneOf(next)} are next.`;
}

link();
