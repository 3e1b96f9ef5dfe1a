const fs = require('fs');
const path = require('path');
const { spawnSync } = require('child_process');

// Writes files into the working directory. An object is written as JSON.
exports.write = (files) => {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(name), { recursive: true });
    fs.writeFileSync(name, typeof content === 'string' ? content : JSON.stringify(content));
  }
};

exports.run = (...args) => spawnSync(process.execPath, args, { encoding: 'utf8' });
