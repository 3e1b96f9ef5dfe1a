// What a page is given. page_format.go is the other half, and explains the fields.

export interface Recording {
  script: string;
  browser: boolean;
  duration: number;
  ending: { kind: 'exit' | 'crash' | 'signal' | 'stopped' | 'running'; code: number; signal?: string; report?: string };
  thrownAt: number;
  callbacks: number;
  events: number;
  lanes: { name: string; byLevel: number[] }[];
  lag: { turns: number; median: number; p99: number; worst: number; period: number; periods: LagPeriod[] };
  slowest: Slow[];
  busiest: Tally[];
  files: { name: string; text: string }[];
  sites: Site[];
  sections: Section[];
  steps: Step[];
  moments: Moment[];
  work: Work[];
}

export interface LagPeriod {
  start: number;
  worst: number;
}

export interface Slow {
  first: number;
  longest: number;
  steps: number;
  duration: number;
  samples: { stack: number[]; time: number }[];
}

/** What ran, and the line that scheduled it. */
export interface Origin {
  kind?: string;
  site?: number;
  ran?: number;
}

export interface Tally extends Origin {
  kind: string;
  count: number;
  total: number;
  longest: number;
}

export interface Site {
  file: number;
  line: number;
  column: number;
  code: string;
  function: string;
}

export interface Section {
  start: number;
  end: number;
  moment: number;
  dropped: number;
}

export interface Step extends Origin {
  id: number;
  parent?: number;
  kind: string;
  level: number;
  lane: string;
  turn: number;
  cause?: number;
  start: number;
  end: number;
  ticksRun: number;
  microtasksRun: number;

  // recording.js adds its place among the steps, and that of its first moment.
  index: number;
  moment: number;
}

export interface Moment extends Origin {
  /** recording.js adds an outline for each step whose own moments were dropped. */
  type: 'begin' | 'queue' | 'print' | 'end' | 'outline';
  step: number;
  ticks?: number;
  microtasks?: number;
  joined?: boolean;
  waits?: number;
  left?: number[];
  text?: string;
  error?: boolean;

  // recording.js sets this on the first moment after dropped events.
  followsGap?: boolean;
}

export interface Work {
  name: string;
  track: number;
  start: number;
  end: number;
}
