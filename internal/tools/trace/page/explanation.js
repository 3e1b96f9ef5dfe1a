// Where the loop is at a moment, and a sentence on what happens there.
/** @import { Moment, Step } from './format' */
import { byId, element, fill } from './dom.js';
import { CALLBACK, DRAINS, PHASES, laneOf, moments, recording, siteOf, stepOf } from './recording.js';
import { number, shortPlace } from './words.js';

/** @type {Record<string, string>} */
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

/** @param {Step} step */
function describeStart(step) {
  if (step.kind === 'script') return 'The main script runs to its end before anything that it schedules.';
  if (step.kind === 'rejection') return 'A promise was rejected, and still has no handler now that the queues are empty.';
  const place = shortPlace(siteOf(step.site));
  const subject = step.kind === 'callback' ? 'A callback' : `The ${step.kind} callback`;
  return `${subject}${place && ` from ${place}`} runs. ${WHY_IT_RUNS[laneOf(step)] ?? ''}`;
}

/** @param {Moment} moment */
function describeQueueing({ kind, joined }) {
  if (!kind) return 'starts I/O, whose callback waits until it has completed.';
  if (kind !== 'promise') return `queues ${/^[aeiou]/.test(kind) ? 'an' : 'a'} ${kind} callback.`;
  if (joined) return 'waits on a promise that has settled, so its reaction is queued at once.';
  return 'waits on a pending promise. Nothing is queued until that settles.';
}

/** @param {Moment} next */
function describeReturn(next) {
  if (next.followsGap || next.type === 'outline') return 'It returns. What came next was not kept.';
  const step = stepOf(next.step);
  return step.level === CALLBACK ? 'It returns, and the loop moves on.' : `It returns. The ${laneOf(step)} are next.`;
}

function describeLast() {
  const { kind, code, signal } = recording.ending;
  return {
    exit: `The program has ended, with code ${code}.`,
    crash: 'Nothing catches the exception, so the program crashes. What is still queued never runs.',
    signal: `${signal} ends the program.`,
    stopped: 'The program is stopped from outside.',
    running: 'The recording ends here, and the program goes on.',
  }[kind];
}

/** @param {number} index */
function explain(index) {
  const moment = moments[index];
  const isLast = index === moments.length - 1;
  const place = shortPlace(siteOf(moment.site));
  const subject = place ? `The code at ${place}` : 'A built-in';
  const sentence = {
    outline: () => 'Only the outline of this step was kept.',
    begin: () => describeStart(stepOf(moment.step)),
    print: () => `${subject} prints.`,
    queue: () => `${subject} ${describeQueueing(moment)}`,
    end: () => (isLast ? '' : describeReturn(moments[index + 1])),
  }[moment.type]();
  return isLast ? `${sentence} ${describeLast()}`.trim() : sentence;
}

/** @param {Step} step */
function describeTurn(step) {
  if (recording.browser) return 'The loop';
  if (step.lane === 'main') return 'Outside the loop';
  return step.turn === 0 ? 'Before turn 1' : `Turn ${number(step.turn)}`;
}

/** @param {number} index */
export function showExplanation(index) {
  const step = stepOf(moments[index].step);
  /** @param {string} lane */
  const pill = (lane) => element('li', lane === step.lane || lane === laneOf(step) ? `${lane} current` : lane, lane);
  fill(byId('phases'),
    element('li', 'caption', describeTurn(step)), ...PHASES.map(pill),
    element('li', 'caption', 'after each callback'), ...DRAINS.map(pill));
  fill(byId('explanation'), explain(index));
}
