// Uses trace pages as a reader does. .ci/browsers runs this.
const assert = require('node:assert/strict');
const { after, afterEach, before, describe, it } = require('node:test');
const { Tab, browsers } = require('./browsers.cjs');
const { example, serverTrace, trace } = require('./traces.cjs');

const orderTrace = () => trace(example('order.js'), { flags: ['--virtual-time'] });

const CRASH = `require('./helper.js');
const never = new Promise(() => {});

setTimeout(function save() {
  never.then(() => console.log('waits for ever'));
  Promise.resolve().then(() => console.log('promise'));
  queueMicrotask(() => console.log('microtask'));
  process.nextTick(() => console.log('tick'));
  setImmediate(() => console.log('immediate'));
  setTimeout(() => console.log('timer'), 1000);
  console.log('saving');
  throw new Error('the disk is full');
});
`;

function testStepping(tab) {
  it('opens on the summary, and steps through a script by keyboard', async () => {
    await tab().open(await orderTrace());
    assert.equal(await tab().isShown('#summary'), true);
    assert.equal(await tab().text('#ending'), 'Ended normally');
    assert.match(await tab().text('#kept'), /^All \d+ events were kept/);
    await tab().screenshot('script-summary');

    await tab().press('ArrowRight', 'ArrowDown', 'ArrowDown');
    assert.equal(await tab().currentLine(), "7: process.nextTick(() => console.log('tick'));");
    assert.deepEqual(await tab().texts('.chip'), ['promise · line 6', 'immediate · line 5', 'timer · line 4']);
    assert.equal(await tab().text('#output'), 'script\nstat\n');
    await tab().screenshot('script');

    await tab().press('c');
    assert.match(await tab().currentLine(), /^3: fs.stat/);
    await tab().press('End');
    assert.equal(await tab().text('#output'), 'script\nstat\ntick\npromise\nimmediate\ntimeout\n');
    await tab().press('s');
    assert.equal(await tab().isShown('#summary'), true);
  });

  it('plays on Space, after a click on another button', async () => {
    await tab().open(await orderTrace(), '#1');
    await tab().page.evaluate(() => {
      window.setInterval = (advance) => {
        window.advance = advance;
        return 1e6;
      };
    });
    await tab().click('#skip');
    const counter = await tab().text('#counter');
    await tab().press('Space');
    assert.equal(await tab().text('#play'), 'Pause');
    assert.equal(await tab().text('#counter'), counter);

    await tab().page.evaluate(() => window.advance());
    assert.equal(parseInt(await tab().text('#counter')), parseInt(counter) + 1);
  });

  it('follows its address, and goes back to the summary', async () => {
    await tab().open(await orderTrace());
    await tab().page.evaluate(() => {
      location.hash = '#7';
    });
    await tab().page.waitForFunction(() => document.getElementById('counter').textContent.startsWith('7 / '));
    await tab().press('ArrowRight');
    await tab().page.waitForFunction(() => location.hash === '#8');
    await tab().page.evaluate(() => history.back());
    await tab().page.waitForSelector('#summary', { visible: true });
  });

  it("shows the browser's loop", async () => {
    await tab().open(await trace(example('browser.js'), { flags: ['--event-loop=browser'] }), '#1');
    assert.deepEqual(await tab().texts('#lane-names div'), ['task', 'render', 'microtasks']);
    await tab().press('End');
    assert.equal(await tab().text('#output'), 'script\npromise 1\npromise 2\nframe\ntimer\n');
  });
}

function testEndings(tab) {
  it('shows a crash, and what was queued and never ran', async () => {
    await tab().open(await trace({ 'crash.js': CRASH, 'helper.js': "console.log('loaded');" }));
    assert.equal(await tab().text('#program'), 'crash.js');
    assert.equal(await tab().text('#ending'), 'Crashed with code 1');
    assert.match(await tab().text('#failure pre'), /Error: the disk is full/);
    await tab().screenshot('crash-summary');

    await tab().click('#failure a');
    assert.equal(await tab().currentLine(), "12: throw new Error('the disk is full');");
    assert.equal(await tab().text('.step-name b'), 'save');
    assert.deepEqual(await tab().texts('.chip'), [
      'tick · crash.js:8', 'promise · crash.js:6', 'microtask · crash.js:7', 'immediate · crash.js:9', 'timer · crash.js:10',
    ]);
    assert.match(await tab().text('#output'), /^loaded\nsaving\n.*the disk is full/s);
    await tab().screenshot('crash');
  });

  it('shows a syntax error in its file', async () => {
    await tab().open(await trace({ 'typo.js': 'const a = 1;\nconst b = ;\n' }));
    assert.match(await tab().text('#failure pre'), /SyntaxError/);
    await tab().click('#failure a');
    assert.equal(await tab().currentLine(), '2: const b = ;');
  });
}

function testText(tab) {
  it('shows the colours of a terminal, and none of its codes', async () => {
    const source = `console.log({ count: 1 });
      process.stdout.write('\\x1b[2K\\x1b]0;title\\x07\\x1b[3');
      process.stdout.write('2mgreen\\x1b[0m\\n');
      console.error('oops');`;
    await tab().open(await trace({ 'colours.js': source }, { inTerminal: true }), '#1');
    await tab().press('End');
    assert.equal(await tab().text('#output'), '{ count: 1 }\ngreen\noops\n');
    assert.deepEqual(await tab().texts('#output .ansi-yellow, #output .ansi-green, #output .error'), ['1', 'green', 'oops\n']);
  });

  it('keeps source, output and names as text', async () => {
    const markup = '</script><!--<script><img src=x onerror="window.wasRun = true">/*RECORDING*/';
    const source = Buffer.concat([
      Buffer.from(`/* \u2028 */ const named = { '${markup}'() { console.log('${markup}\\u2028'); } };\n`),
      Buffer.from('setTimeout(Object.values(named)[0]); // \xff\n', 'latin1'),
      Buffer.from('process.stdout.write(Buffer.from([0xff, 0xe2]));\nprocess.stdout.write(Buffer.from([0x82, 0xac]));\n'),
    ]);
    await tab().open(await trace({ '<img src=x><!--.js': source }), '#1');
    await tab().press('End');
    assert.equal(await tab().text('#program'), '<img src=x><!--.js');
    assert.equal(await tab().text('#output'), `\ufffd€${markup}\u2028\n`);
    assert.ok((await tab().texts('#busiest a')).includes(markup));
    assert.equal((await tab().texts('#lines code')).join('\n'), source.toString().trimEnd().replace('\u2028', '\n'));
    await tab().press('ArrowLeft');
    assert.match(await tab().currentLine(), /^2: \*\/ const named/);
    assert.deepEqual(await tab().page.evaluate(() => [document.images.length, 'wasRun' in window]), [0, false]);
  });

  it('has all of a long file, and marks what it cuts between characters', async () => {
    const source = `console.log('€'.repeat(30000)); //${'😀'.repeat(2000)}\n${'\n'.repeat(5000)}// The end`;
    await tab().open(await trace({ 'long.js': source }), '#1');
    await tab().press('End');
    assert.match(await tab().text('#output'), /^€{21845}… \[24466 more bytes]\n$/);
    assert.match(await tab().text('#lines code'), /\/\/(?:😀)+… [\d,]+ more characters$/u);

    await tab().page.$eval('#source', (view) => view.scrollTo(0, view.scrollHeight));
    assert.equal(await tab().page.waitForSelector('[data-line="5002"]').then(() => tab().text('[data-line="5002"]')), '// The end');
  });
}

function contrastOfLaneNames() {
  const luminance = (color) => {
    const [red, green, blue] = color.match(/[\d.]+/g).map((part) => ((part / 255 + 0.055) / 1.055) ** 2.4);
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  const panel = luminance(getComputedStyle(document.getElementById('timeline-panel')).backgroundColor);
  const names = [...document.querySelectorAll('#lane-names div')].map((name) => luminance(getComputedStyle(name).color));
  return Math.min(...names.map((name) => Math.max(name / panel, panel / name)));
}

function assertApart(labels) {
  assert.ok(labels.length > 0);
  for (const [index, a] of labels.entries()) {
    const over = labels.slice(index + 1).find((b) => a.y === b.y && a.left < b.right && b.left < a.right);
    assert.equal(over, undefined, `it is printed over ${JSON.stringify(a)}`);
  }
}

function testLegibility(tab) {
  it('has readable lane names, and no label over another', async () => {
    const source = `(async () => {
      for (let i = 0; i < 8; i++) {
        await Promise.all([1, 2, 3].map(() => new Promise((done) => require('fs').stat('.', done))));
        await new Promise(i % 2 ? setImmediate : (done) => setTimeout(() => process.nextTick(done)));
      }
    })();`;
    await tab().open(await trace({ 'pool.js': source }), '#1');
    for (const scheme of ['light', 'dark']) {
      await tab().useScheme(scheme);
      assert.ok(await tab().page.evaluate(contrastOfLaneNames) >= 4.5, scheme);
    }
    await tab().screenshot('pool');
    for (const button of ['#fit-all', '#zoom-in', '#zoom-in', '#to-scale', '#fit-all', '#zoom-in', '#zoom-in']) {
      await tab().click(button);
      assertApart(await tab().labels());
    }
  });
}

function testServer(tab) {
  it('leads to the line that blocked one of 50,000 requests, in one click', async () => {
    await tab().open(await serverTrace());
    assert.equal(await tab().text('#ending'), 'Ended by SIGINT');
    assert.match(await tab().text('#kept'), /[\d,]+ of its [\d,]+ events were dropped/);
    await tab().screenshot('server-summary');

    // On a busy machine, other callbacks may be slower still.
    const blockingLine = 'return crypto.pbkdf2Sync(';
    if (!(await tab().text('#slowest')).includes(blockingLine)) await tab().click('.more');
    await tab().click('#slowest tr', blockingLine);
    assert.ok((await tab().currentLine()).startsWith(`9: ${blockingLine}`));
    assert.deepEqual(await tab().texts('#stack b'), ['hashPassword', 'handleRequest']);
    await tab().screenshot('server');

    assert.equal((await tab().texts('#causes b')).at(0), 'handleRequest');
    assert.equal((await tab().texts('#causes b')).at(-1), 'main script');
    await tab().click('#causes a', 'main script');
    assert.equal(await tab().text('.step-name b'), 'main script');
  });

  it('searches, zooms and pans a long run', async () => {
    await tab().open(await serverTrace());
    await tab().press('/');
    await tab().page.keyboard.type('pbkdf2');
    await tab().press('Enter', 'Escape');
    assert.equal(await tab().text('#matches'), '1 of 1');
    assert.match(await tab().currentLine(), /^9: /);

    const { x, y, width } = await (await tab().page.$('#canvas')).boundingBox();
    const { y: laneY } = await (await tab().page.$('#lane-names .microtasks')).boundingBox();
    await tab().press('ArrowUp');
    await tab().page.mouse.click(x + width / 2, laneY + 12);
    assert.match(await tab().currentLine(), /^9: /);

    await tab().press('0');
    const whole = await tab().text('#span');
    assertApart(await tab().labels());
    await tab().screenshot('server-whole');
    await tab().page.mouse.move(x + width / 2, y + 40);
    await tab().page.mouse.wheel({ deltaY: -400 });
    await tab().page.waitForFunction((before) => document.getElementById('span').textContent !== before, {}, whole);

    const zoomed = await tab().labels();
    await tab().page.mouse.down();
    await tab().page.mouse.move(x + width / 4, y + 40, { steps: 3 });
    await tab().page.mouse.up();
    assert.notDeepEqual(await tab().labels(), zoomed);
    assert.match(await tab().currentLine(), /^9: /);
  });
}

for (const [name, { executablePath }] of Object.entries(browsers)) {
  describe(name, { skip: !executablePath && 'it is not installed' }, () => {
    let tab;
    before(async () => {
      tab = await Tab.launch(name);
    });
    after(() => tab?.browser.close());
    afterEach(() => tab.checkForErrors());

    for (const addTests of [testStepping, testEndings, testText, testLegibility, testServer]) addTests(() => tab);
  });
}
