// Buffers made from things that are not strings.
const assert = require('node:assert/strict');
const { transcode } = require('node:buffer');
const { test } = require('node:test');

test('from takes what can stand for bytes', () => {
  assert.equal(`${Buffer.from(Object('boxed'))}`, 'boxed');
  assert.equal(`${Buffer.from({ [Symbol.toPrimitive]: () => '6869' }, 'hex')}`, 'hi');
  assert.equal(`${Buffer.from({ length: 2, 0: 104, 1: 361 })}`, 'hi');
  assert.equal(`${Buffer.from(Buffer.from('hi').toJSON())}`, 'hi');
  assert.throws(() => Buffer.from({}), { code: 'ERR_INVALID_ARG_TYPE' });
});

test('copyBytesFrom counts in elements, and shares nothing', () => {
  const source = Uint16Array.of(0x101, 0x202, 0x303);
  const copy = Buffer.copyBytesFrom(source, 1, 1);
  source.fill(0);
  assert.deepEqual([...copy], [2, 2]);
  assert.equal(Buffer.copyBytesFrom(source, 5).length, 0);
  assert.throws(() => Buffer.copyBytesFrom(source, -1), { code: 'ERR_OUT_OF_RANGE' });
});

test('copy stops at the end of either buffer, and may overlap', () => {
  const buffer = Buffer.from('abcdef');
  assert.equal(buffer.copy(buffer, 2), 4);
  assert.equal(`${buffer}`, 'ababcd');
  assert.equal(buffer.copy(Buffer.alloc(1), 1), 0);
  assert.throws(() => buffer.copy(buffer, -1), { code: 'ERR_OUT_OF_RANGE' });
  assert.throws(() => buffer.copy(buffer, 0, 7), { code: 'ERR_OUT_OF_RANGE' });
});

test('transcode marks what the target encoding lacks', () => {
  assert.equal(transcode(Buffer.from('é€'), 'utf8', 'latin1').toString('latin1'), 'é?');
  assert.equal(transcode(Buffer.from('é€'), 'utf8', 'utf16le').toString('utf16le'), 'é€');
  assert.throws(() => transcode(Buffer.from('a'), 'utf8', 'hex'), { code: 'U_ILLEGAL_ARGUMENT_ERROR' });
});
