// Shows text that was written for a terminal: colours become styles, and other control sequences go.
import { element } from './dom.js';

/* eslint-disable no-control-regex -- Control characters are the subject. */
const SEQUENCE = /\x1b\[([0-?]*)[ -/]*([@-~])|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|[\0-\x08\x0b-\x1f\x7f]/g;
const UNFINISHED = /\x1b(?:\[[0-?]*)?$/;
/* eslint-enable no-control-regex */

const COLORS = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
/** The parameters that turn each style on and off. */
const STYLES = [
  { name: 'bold', on: 1, off: 22 },
  { name: 'dim', on: 2, off: 22 },
  { name: 'italic', on: 3, off: 23 },
  { name: 'underline', on: 4, off: 24 },
];
const [RESET, EXTENDED_COLOR, DEFAULT_COLOR, EXTENDED_BACKGROUND, PALETTE] = [0, 38, 39, 48, 5];

/** A Terminal carries styles from one write to the next. */
export class Terminal {
  #color = '';
  #styles = new Set();
  #unfinished = '';

  /** @param {string} written */
  render(written) {
    let text = this.#unfinished + written;
    this.#unfinished = UNFINISHED.exec(text)?.[0] ?? '';
    text = text.slice(0, text.length - this.#unfinished.length);

    const rendered = document.createDocumentFragment();
    let shown = 0;
    for (const sequence of text.matchAll(SEQUENCE)) {
      rendered.append(this.#styled(text.slice(shown, sequence.index)));
      shown = sequence.index + sequence[0].length;
      if (sequence[2] === 'm') this.#select(sequence[1].split(';').map(Number));
    }
    rendered.append(this.#styled(text.slice(shown)));
    return rendered;
  }

  /** @param {string} text */
  #styled(text) {
    const classes = [this.#color, ...this.#styles].filter(Boolean).map((name) => `ansi-${name}`);
    return text && classes.length > 0 ? element('span', classes.join(' '), text) : text;
  }

  /** @param {number[]} parameters */
  #select(parameters) {
    for (let i = 0; i < parameters.length; i++) {
      const parameter = parameters[i];
      for (const { name, on, off } of STYLES) {
        if (parameter === on) this.#styles.add(name);
        if (parameter === off || parameter === RESET) this.#styles.delete(name);
      }
      if (parameter >= 30 && parameter <= 37) this.#color = COLORS[parameter - 30];
      if (parameter >= 90 && parameter <= 97) this.#color = COLORS[parameter - 90];
      if ([RESET, DEFAULT_COLOR, EXTENDED_COLOR].includes(parameter)) this.#color = '';

      // An exact colour might be unreadable on this page, so it is skipped.
      if (parameter === EXTENDED_COLOR || parameter === EXTENDED_BACKGROUND) i += parameters[i + 1] === PALETTE ? 2 : 4;
    }
  }
}
