// How times, numbers, places and steps are written.
/** @import { Origin, Site } from './format' */
import { element } from './dom.js';
import { files, recording, siteOf } from './recording.js';

const UNITS = [
  { name: 'h', size: 3600e6, from: 7200e6 },
  { name: 'min', size: 60e6, from: 600e6 },
  { name: 's', size: 1e6, from: 1e6 },
  { name: 'ms', size: 1e3, from: 1e3 },
  { name: 'µs', size: 1, from: 0 },
];

/** @param {number} microseconds */
function unitFor(microseconds) {
  return UNITS.find((unit) => microseconds >= unit.from) ?? UNITS[UNITS.length - 1];
}

/** @param {number} microseconds */
export function duration(microseconds) {
  const { name, size } = unitFor(microseconds);
  return `${Number((microseconds / size).toPrecision(3))} ${name}`;
}

/**
 * Returns round times in a range for an axis, with their labels.
 * @param {number} from
 * @param {number} to
 * @param {number} most
 */
export function roundTimes(from, to, most) {
  const least = (to - from) / Math.max(most, 1);
  const { name, size } = unitFor(Math.min(to, Math.max(least * 1000, 1e6)));
  const magnitude = 10 ** Math.floor(Math.log10(least / size));
  const interval = magnitude * ([1, 2, 5].find((factor) => factor * magnitude * size >= least) ?? 10);
  const decimals = Math.max(-Math.floor(Math.log10(interval) + 1e-9), 0);

  const times = [];
  for (let i = Math.ceil(Math.max(from, 0) / size / interval); i * interval * size <= to; i++) {
    times.push({ time: i * interval * size, label: `${(i * interval).toFixed(decimals)} ${name}` });
  }
  return times;
}

/** @param {number} value */
export function number(value) {
  return value.toLocaleString('en');
}

/**
 * @param {number} value
 * @param {string} noun
 */
export function count(value, noun) {
  return `${number(value)} ${noun}${value === 1 ? '' : 's'}`;
}

/** @param {number} part From 0 to 1. */
export function share(part) {
  return part > 0 && part < 0.01 ? '<1%' : `${Math.round(100 * part)}%`;
}

/** @param {Site} [site] */
export function place(site) {
  return site ? `${files[site.file].name}:${site.line}` : '';
}

/**
 * Shows a place so that its folders, and not its file and line, give way when there is no room.
 * @param {Site} [site]
 */
export function placeElement(site) {
  const text = place(site);
  const nameStart = text.lastIndexOf('/') + 1;
  const shown = element('span', 'place', element('span', 'folder', text.slice(0, nameStart)), text.slice(nameStart));
  shown.title = text;
  return shown;
}

/** @param {Site} [site] */
export function shortPlace(site) {
  if (!site) return '';
  return files.length > 1 ? `${files[site.file].name.split('/').pop()}:${site.line}` : `line ${site.line}`;
}

/** @param {Site} site */
export function functionName(site) {
  return site.function || '(anonymous)';
}

/**
 * Names a step after the function that it ran.
 * @param {Origin} origin
 */
export function nameOf({ kind, ran }) {
  if (kind === 'script') return 'main script';
  if (kind === 'other') return '(all others)';
  const site = siteOf(ran);
  return site ? functionName(site) : '(built-in)';
}

/**
 * Is for where there is little room.
 * @param {Origin} origin
 */
export function labelOf({ kind, site, ran }) {
  if (kind === 'script') return 'main script';
  return [kind || 'I/O', siteOf(ran)?.function || shortPlace(siteOf(site) ?? siteOf(ran))].filter(Boolean).join(' · ');
}

export function describeEnding() {
  const { kind, code, signal } = recording.ending;
  return {
    exit: code === 0 ? 'Ended normally' : `Exited with code ${code}`,
    crash: `Crashed with code ${code}`,
    signal: `Ended by ${signal}`,
    stopped: 'Stopped',
    running: 'Still running',
  }[kind];
}
