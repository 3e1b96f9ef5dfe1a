'use strict';
const assert = require('node:assert');
const fs = require('node:fs');
const path = require('node:path');

const folder = path.resolve('node_modules/@scope/native');
fs.mkdirSync(folder, { recursive: true });
fs.writeFileSync(`${folder}/built.node`, 'no library');
fs.writeFileSync(`${folder}/unbuilt.js`, "require('./build/Release/addon.node');");

const message = process.versions.gonode ? /does not support native addons, and the package '@scope\/native' needs one/ : /\.node/;
assert.throws(() => require(`${folder}/built.node`), { code: 'ERR_DLOPEN_FAILED', message });
assert.throws(() => require(`${folder}/unbuilt.js`), { code: 'MODULE_NOT_FOUND', message });
assert.throws(() => process.dlopen({ exports: {} }, `${folder}/built.node`), { code: 'ERR_DLOPEN_FAILED', message });
