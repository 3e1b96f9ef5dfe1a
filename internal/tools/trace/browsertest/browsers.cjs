// Starts the installed browsers, cut off from the network, and wraps a tab that shows a trace.
const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');
const { pathToFileURL } = require('node:url');
const puppeteer = require('puppeteer-core');

const PATIENCE = 120_000;

const CHROMIUM_FLAGS = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--host-resolver-rules=MAP * ~NOTFOUND',
  ...(process.getuid() === 0 ? ['--no-sandbox'] : []),
];

const FIREFOX_PREFERENCES = {
  'network.dns.disabled': true,
  'network.captive-portal-service.enabled': false,
  'network.connectivity-service.enabled': false,
  'app.update.disabledForTesting': true,
  'app.normandy.enabled': false,
  'extensions.update.enabled': false,
  'media.gmp-manager.updateEnabled': false,
  'datareporting.policy.dataSubmissionEnabled': false,
  'datareporting.healthreport.uploadEnabled': false,
  'toolkit.telemetry.enabled': false,
  'browser.region.network.url': '',
  'dom.push.connection.enabled': false,
};

function findProgram(...names) {
  const candidates = names.flatMap((name) => process.env.PATH.split(path.delimiter).map((dir) => path.join(dir, name)));
  return candidates.find((candidate) => fs.existsSync(candidate));
}

const browsers = {
  chromium: { browser: 'chrome', executablePath: findProgram('chromium', 'chromium-browser'), args: CHROMIUM_FLAGS },
  firefox: { browser: 'firefox', executablePath: findProgram('firefox-esr', 'firefox'), extraPrefsFirefox: FIREFOX_PREFERENCES },
};

// The page answers each key and click before the next event, so only a change of address needs waiting for.
class Tab {
  #errors = [];

  static async launch(name) {
    const defaultViewport = { width: 1280, height: 800 };
    const browser = await puppeteer.launch({ ...browsers[name], defaultViewport, timeout: PATIENCE, protocolTimeout: PATIENCE });
    return new Tab(name, browser, await browser.newPage());
  }

  constructor(name, browser, page) {
    Object.assign(this, { name, browser, page });
    page.setDefaultTimeout(PATIENCE);
    page.on('pageerror', (error) => this.#errors.push(error.message));
  }

  async open(file, hash = '') {
    await this.page.goto('about:blank');
    await this.page.goto(pathToFileURL(file) + hash);
  }

  checkForErrors() {
    assert.deepStrictEqual(this.#errors.splice(0), []);
  }

  text(selector) {
    return this.page.$eval(selector, (element) => element.textContent);
  }

  texts(selector) {
    return this.page.$$eval(selector, (elements) => elements.map((element) => element.textContent));
  }

  isShown(selector) {
    return this.page.$eval(selector, (element) => element.checkVisibility());
  }

  async click(selector, text = '') {
    const index = (await this.texts(selector)).findIndex((own) => own.includes(text));
    assert.notStrictEqual(index, -1, `no ${selector} has "${text}"`);
    await (await this.page.$$(selector))[index].click();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  currentLine() {
    return this.page.$eval('#lines .current', (row) => `${row.dataset.line}: ${row.firstChild.textContent.trim()}`);
  }

  // Returns the boxes of the labels on the timeline, which it draws again.
  labels() {
    return this.page.evaluate(() => {
      const boxes = [];
      const context = document.getElementById('canvas').getContext('2d');
      context.fillText = (text, x, y) => {
        boxes.push({ text, left: x, right: x + context.measureText(text).width, y });
        CanvasRenderingContext2D.prototype.fillText.call(context, text, x, y);
      };
      dispatchEvent(new Event('resize'));
      delete context.fillText;
      return boxes;
    });
  }

  useScheme(scheme) {
    return this.page.evaluate((name) => {
      document.documentElement.style.colorScheme = name;
      dispatchEvent(new Event('resize'));
    }, scheme);
  }

  async screenshot(name) {
    if (!process.env.SCREENSHOTS) return;
    for (const scheme of ['dark', 'light']) {
      await this.useScheme(scheme);
      await this.page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}-${this.name}-${scheme}.png`) });
    }
  }
}

module.exports = { browsers, Tab };
