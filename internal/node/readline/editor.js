// The line editor of an Interface on a terminal. native offers width and the terminal functions.

const { cursorTo, moveCursor, clearScreenDown } = native.terminal;
const { stripVTControlCharacters, inspect } = require('util');

const maxKills = 32;
const maxUndo = 2048;

// Key bindings. A name is prefixed by C- for Ctrl, M- for Meta and C-S- for Ctrl+Shift.
const bindings = { __proto__: null };
const bind = (keys, action) => keys.split(' ').forEach((key) => { bindings[key] = action; });
bind('left C-b', (e) => e.moveTo(e.previousCharacter()));
bind('right C-f', (e) => e.moveTo(e.nextCharacter()));
bind('home C-a', (e) => e.moveTo(0));
bind('end C-e', (e) => e.moveTo(Infinity));
bind('C-left M-b', (e) => e.moveTo(e.previousWord()));
bind('C-right M-f', (e) => e.moveTo(e.after(/^(?:\s+|[^\w\s]+|\w+)\s*/)));
bind('backspace C-h', (e) => e.deleteTo(e.previousCharacter()));
bind('delete', (e) => e.deleteTo(e.nextCharacter()));
bind('C-w C-backspace M-backspace', (e) => e.deleteTo(e.previousWord()));
bind('C-delete M-d M-delete', (e) => e.deleteTo(e.after(/^(?:\s+|\W+|\w+)\s*/)));
bind('C-u C-S-backspace', (e) => e.kill(0));
bind('C-k C-S-delete', (e) => e.kill(e.rl.line.length));
bind('C-y', (e) => e.yank());
bind('M-y', (e) => e.yankOlder());
bind('up C-p', (e, key) => e.recall(1, key));
bind('down C-n', (e, key) => e.recall(-1, key));
bind('\x1f', (e) => e.travel(e.undos, e.redos));
bind('\x1e', (e) => e.travel(e.redos, e.undos));
bind('C-c', ({ rl }) => rl.emit('SIGINT') || rl._interrupt());
bind('C-d', (e) => (e.rl.line === '' ? e.rl._interrupt() : e.deleteTo(e.nextCharacter())));
bind('C-z', (e) => e.suspend());
bind('C-l', (e) => e.clearScreen());
bind('return', (e) => e.submit(performance.now()));
bind('enter', (e) => e.submitUnlessAfterReturn());
bind('tab', (e) => (e.rl.completer && e.rl.isCompletionEnabled ? e.complete() : e.insert('\t')));
bind('escape', () => {});

const isArrow = (name) => name === 'up' || name === 'down';

function bindingName({ name, sequence, ctrl, meta, shift }) {
  if (sequence === '\x1f' || sequence === '\x1e') return sequence;
  if (ctrl) return `${shift ? 'C-S-' : 'C-'}${name}`;
  return meta ? `M-${name}` : name;
}

function commonPrefix(words) {
  return words.reduce((prefix, word) => {
    while (!word.startsWith(prefix)) prefix = prefix.slice(0, -1);
    return prefix;
  });
}

return class Editor {
  undos = [];
  redos = [];
  #kills = [];
  #cursorRow = 0;
  #returnedAt = 0;
  #previous = '';
  #searchPrefix = '';

  constructor(rl) {
    this.rl = rl;
  }

  press(text, key) {
    const name = bindingName(key);
    // Leaving a search that ran off the end of the history starts the next one afresh.
    if (!isArrow(name) && this.rl.historyIndex === this.rl.history.length) this.rl.historyIndex = -1;
    if (bindings[name]) bindings[name](this, name);
    else if (!key.ctrl && !key.meta && typeof text === 'string') this.#type(text);
    this.#previous = name;
  }

  #type(text) {
    text.split(/\r\n|[\r\n\u2028\u2029]/).forEach((part, i) => {
      if (i > 0) this.submit(0);
      if (part) this.insert(part);
    });
  }

  // Where text ends on screen, counting wrapped lines.
  #measure(text) {
    const { columns, tabSize } = this.rl;
    let rows = 0;
    let offset = 0;
    for (const character of stripVTControlCharacters(text)) {
      if (character === '\n') {
        rows += Math.ceil(offset / columns) || 1;
        offset = 0;
      } else if (character === '\t') {
        offset += tabSize - (offset % tabSize);
      } else {
        const width = native.width(character);
        // A wide character that would straddle the edge moves to the next row.
        offset += width === 2 && (offset + 1) % columns === 0 ? 3 : width;
      }
    }
    return { cols: offset % columns, rows: rows + Math.floor(offset / columns) };
  }

  cursorPosition() {
    return this.#measure(this.rl._prompt + this.rl.line.slice(0, this.rl.cursor));
  }

  redraw() {
    const { rl, rl: { output } } = this;
    const end = this.#measure(rl._prompt + rl.line);
    const cursor = this.cursorPosition();
    moveCursor(output, 0, -this.#cursorRow);
    cursorTo(output, 0);
    clearScreenDown(output);
    rl._writeToOutput(rl._prompt + rl.line);
    if (end.cols === 0) rl._writeToOutput(' '); // makes the terminal open the new row
    cursorTo(output, cursor.cols);
    moveCursor(output, 0, cursor.rows - end.rows);
    this.#cursorRow = cursor.rows;
  }

  clearScreen() {
    cursorTo(this.rl.output, 0, 0);
    clearScreenDown(this.rl.output);
    this.rl._refreshLine();
  }

  previousCharacter() {
    const { line, cursor } = this.rl;
    return Math.max(cursor - (line.codePointAt(cursor - 2) > 0xffff ? 2 : 1), 0);
  }

  nextCharacter() {
    return this.after(/^[^]/u);
  }

  previousWord() {
    return this.rl.line.slice(0, this.rl.cursor).search(/(?:[^\w\s]+|\w+)?\s*$/);
  }

  after(pattern) {
    const { line, cursor } = this.rl;
    return cursor + (pattern.exec(line.slice(cursor))?.[0].length ?? 0);
  }

  moveTo(position) {
    const from = this.cursorPosition();
    this.rl.cursor = Math.min(Math.max(position, 0), this.rl.line.length);
    const to = this.cursorPosition();
    if (from.rows === to.rows) moveCursor(this.rl.output, to.cols - from.cols, 0);
    else this.rl._refreshLine();
  }

  #replace(start, end, text) {
    const { rl, rl: { line, cursor } } = this;
    if (this.undos.push({ line, cursor }) > maxUndo) this.undos.shift();
    rl.line = line.slice(0, start) + text + line.slice(end);
    rl.cursor = start + text.length;
    return line.slice(start, end);
  }

  insert(text) {
    const { rl } = this;
    const atEnd = rl.cursor >= rl.line.length;
    // Measuring after every character of a paste would take quadratic time.
    const row = () => (rl.isCompletionEnabled ? this.cursorPosition().rows : 0);
    const rowBefore = row();
    this.#replace(rl.cursor, rl.cursor, text);
    if (atEnd && row() === rowBefore) rl._writeToOutput(text);
    else rl._refreshLine();
  }

  deleteTo(position) {
    const { cursor } = this.rl;
    if (position === cursor) return '';
    const removed = this.#replace(Math.min(position, cursor), Math.max(position, cursor), '');
    this.rl._refreshLine();
    return removed;
  }

  kill(position) {
    const removed = this.deleteTo(position);
    if (removed && removed !== this.#kills[0]) this.#kills = [removed, ...this.#kills.slice(0, maxKills - 1)];
  }

  yank() {
    if (this.#kills.length > 0) this.insert(this.#kills[0]);
  }

  yankOlder() {
    if (!['C-y', 'M-y'].includes(this.#previous) || this.#kills.length < 2) return;
    const yanked = this.#kills.shift();
    this.#kills.push(yanked);
    this.#replace(this.rl.cursor - yanked.length, this.rl.cursor, this.#kills[0]);
    this.rl._refreshLine();
  }

  // Undoes or redoes an edit.
  travel(from, to) {
    if (from.length === 0) return;
    to.push({ line: this.rl.line, cursor: this.rl.cursor });
    Object.assign(this.rl, from.pop())._refreshLine();
  }

  // Steps through history. The arrow keys visit only lines that start with what was typed.
  recall(step, key) {
    const { rl, rl: { history } } = this;
    if (!isArrow(key)) this.#searchPrefix = '';
    else if (!isArrow(this.#previous)) this.#searchPrefix = rl.line.slice(0, rl.cursor);
    const inRange = (index) => index >= 0 && index < history.length;
    if (history.length === 0 || rl.historyIndex === (step > 0 ? history.length : -1)) return;

    do rl.historyIndex += step;
    while (inRange(rl.historyIndex) &&
      (!history[rl.historyIndex].startsWith(this.#searchPrefix) || history[rl.historyIndex] === rl.line));
    this.#replace(0, Infinity, history[rl.historyIndex] ?? this.#searchPrefix);
    rl._refreshLine();
  }

  #remember(line) {
    const { rl, rl: { history } } = this;
    if (line.trim() === '' || rl.historySize === 0) return;
    if (history[0] !== line) {
      if (rl.removeHistoryDuplicates && history.includes(line)) history.splice(history.indexOf(line), 1);
      if (history.unshift(line) > rl.historySize) history.pop();
    }
    rl.historyIndex = -1;
    rl.emit('history', history);
  }

  newLine() {
    this.moveTo(Infinity);
    this.rl._writeToOutput('\r\n');
    Object.assign(this.rl, { line: '', cursor: 0 });
    this.#cursorRow = 0;
  }

  submit(returnedAt) {
    const { line } = this.rl;
    this.#returnedAt = returnedAt;
    this.#remember(line);
    this.undos = [];
    this.redos = [];
    this.newLine();
    this.rl._onLine(line);
  }

  submitUnlessAfterReturn() {
    const followsReturn = this.#previous === 'return' && performance.now() - this.#returnedAt <= this.rl.crlfDelay;
    if (!followsReturn) this.submit(0);
  }

  suspend() {
    const { rl } = this;
    if (rl.emit('SIGTSTP')) return;
    process.once('SIGCONT', () => {
      if (!rl.paused) {
        rl.pause();
        rl.emit('SIGCONT');
      }
      rl._setRawMode(true);
      rl._refreshLine();
    });
    rl._setRawMode(false);
    process.kill(process.pid, 'SIGTSTP');
  }

  complete() {
    const { rl } = this;
    const list = this.#previous === 'tab';
    const finish = (error, result) => {
      rl.resume();
      if (error) rl._writeToOutput(`Tab completion error: ${inspect(error)}`);
      else this.#applyCompletions(...result, list);
    };
    const typed = rl.line.slice(0, rl.cursor);
    rl.pause();
    if (rl.completer.length === 2) return rl.completer(typed, finish);
    const result = rl.completer(typed);
    return result instanceof Promise ? result.then((value) => finish(null, value), finish) : finish(null, result);
  }

  #applyCompletions(completions, stem, list) {
    const { rl } = this;
    const words = completions?.filter(Boolean) ?? [];
    if (words.length === 0) return;
    const prefix = commonPrefix(words);
    if (!stem.startsWith(prefix)) {
      if (prefix.startsWith(stem)) return this.insert(prefix.slice(stem.length));
      this.#replace(rl.cursor - stem.length, rl.cursor, prefix);
      return rl._refreshLine();
    }
    if (!list) return;

    // An empty completion separates groups.
    const width = Math.max(...words.map(native.width)) + 2;
    const perRow = rl.columns === Infinity ? 1 : Math.floor(rl.columns / width) || 1;
    const rows = [[]];
    for (const word of completions) {
      if (word === '') rows.push([], []);
      else if (rows.at(-1).length === perRow) rows.push([word]);
      else rows.at(-1).push(word);
    }
    const pad = (word) => word + ' '.repeat(width - native.width(word));
    rl._writeToOutput(`\r\n${rows.map((row) => row.map(pad).join('').trimEnd()).join('\r\n')}\r\n\r\n`);
    rl._refreshLine();
  }
};
