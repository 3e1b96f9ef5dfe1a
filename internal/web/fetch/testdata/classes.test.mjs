import assert from 'node:assert';
import { test } from 'node:test';
import { inspect } from 'node:util';

test('Headers sorts and combines, but keeps cookies apart', () => {
  const headers = new Headers([['B', ' 1 '], ['a', '2'], ['b', '3'], ['Set-Cookie', 'x'], ['set-cookie', 'y']]);
  assert.deepStrictEqual([...headers], [['a', '2'], ['b', '1, 3'], ['set-cookie', 'x'], ['set-cookie', 'y']]);
  assert.deepStrictEqual(headers.getSetCookie(), ['x', 'y']);

  headers.set('b', '4');
  headers.delete('set-cookie');
  headers.append('c', '5');
  assert.deepStrictEqual([...headers.keys(), ...headers.values()], ['a', 'b', 'c', '2', '4', '5']);
  assert.deepStrictEqual([headers.has('A'), headers.get('z')], [true, null]);
  assert.match(inspect(new Headers({ a: '1' })), /Headers { a: '1' }/);

  for (const bad of [{ 'a b': '1' }, { a: 'x\ny' }, { a: '\u0100' }, [['a']], 7]) assert.throws(() => new Headers(bad), TypeError);
});

test('FormData survives being a body', async () => {
  const form = new FormData();
  form.append('name', 'one');
  form.append('name', 'two');
  form.append('gone', '');
  form.set('file', new Blob(['content'], { type: 'text/x' }), 'a.txt');
  form.delete('gone');

  const copy = await new Response(form).formData();
  assert.deepStrictEqual([copy.getAll('name'), copy.has('gone')], [['one', 'two'], false]);
  const file = copy.get('file');
  assert.deepStrictEqual([file.name, file.type, await file.text()], ['a.txt', 'text/x', 'content']);

  assert.deepStrictEqual([...await new Response(new URLSearchParams('a=b+c')).formData()], [['a', 'b c']]);
  await assert.rejects(new Response('text').formData(), TypeError);
});

test('a body is read once, in any form', async () => {
  const response = Response.json({ a: 1 }, { status: 201 });
  const copies = [response.clone(), response.clone(), response.clone()];
  assert.deepStrictEqual([response.ok, await response.json(), response.bodyUsed], [true, { a: 1 }, true]);
  await assert.rejects(response.text(), TypeError);
  assert.throws(() => response.clone(), TypeError);

  assert.strictEqual((await copies[0].arrayBuffer()).byteLength, 7);
  assert.strictEqual((await copies[1].bytes())[0], 0x7b);
  assert.strictEqual((await copies[2].blob()).type, 'application/json');

  const streamed = new Response(ReadableStream.from([Buffer.from('a'), Buffer.from('b')]));
  assert.deepStrictEqual(await Promise.all([streamed.clone().text(), streamed.text()]), ['ab', 'ab']);
});

test('Response checks its status', () => {
  assert.strictEqual(Response.error().type, 'error');
  assert.strictEqual(Response.redirect('http://a.test', 301).headers.get('location'), 'http://a.test/');
  assert.throws(() => Response.redirect('http://a.test', 200), RangeError);
  assert.throws(() => new Response('', { status: 99 }), RangeError);
  assert.throws(() => new Response('body', { status: 204 }), TypeError);
});

test('a Request takes over another', async () => {
  const controller = new AbortController();
  const first = new Request('http://a.test', { method: 'post', body: 'x', referrer: 'HTTP://B.test', signal: controller.signal });
  assert.deepStrictEqual([first.method, first.url, first.clone().referrer], ['POST', 'http://a.test/', 'http://b.test/']);

  const second = new Request(first, { cache: 'reload' });
  assert.deepStrictEqual([first.bodyUsed, await second.text(), second.referrer], [true, 'x', 'about:client']);
  controller.abort();
  assert.ok(second.signal.aborted);

  for (const init of [{ body: 'x' }, { method: 'TRACE' }, { method: 'a b' }, { mode: 'other' }]) {
    assert.throws(() => new Request('http://a.test', init), TypeError);
  }
  assert.throws(() => new Request('http://user@a.test'), TypeError);
});

test('data and blob URLs', async () => {
  assert.strictEqual(await (await fetch('data:text/plain;base64,aGk=')).text(), 'hi');
  assert.strictEqual(await (await fetch(URL.createObjectURL(new Blob(['hi'])))).text(), 'hi');
  await assert.rejects(fetch('data:nothing'), TypeError);
});
