const assert = require('node:assert');
const fs = require('node:fs');
const { text } = require('node:stream/consumers');
const { test } = require('node:test');

test('a blob cannot be read once its file has changed', async () => {
  fs.writeFileSync('source', 'before');
  const blob = await fs.openAsBlob('source');
  assert.strictEqual(await text(blob.stream()), 'before');

  fs.writeFileSync('source', 'afterwards');
  await assert.rejects(blob.text(), { name: 'NotReadableError' });
  await assert.rejects(blob.slice(1).arrayBuffer(), { name: 'NotReadableError' });
  await assert.rejects(text(blob.stream()), { name: 'NotReadableError' });
});
