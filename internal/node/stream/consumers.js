async function collect(stream) {
  const iterator = (stream[Symbol.asyncIterator] ?? stream[Symbol.iterator]).call(stream);
  const chunks = [];
  for (let step = await iterator.next(); !step.done; step = await iterator.next()) chunks.push(step.value);
  return chunks;
}

async function buffer(stream) {
  return Buffer.concat((await collect(stream)).map((chunk) => {
    if (ArrayBuffer.isView(chunk)) return Buffer.from(chunk.buffer, chunk.byteOffset, chunk.byteLength);
    return Buffer.from(chunk instanceof ArrayBuffer ? chunk : String(chunk));
  }));
}

async function blob(stream) {
  return new Blob(await collect(stream));
}

async function bytes(stream) {
  return new Uint8Array(await buffer(stream));
}

async function arrayBuffer(stream) {
  return (await bytes(stream)).buffer;
}

async function text(stream) {
  const decoder = new TextDecoder();
  const parts = (await collect(stream)).map((chunk) => (typeof chunk === 'string' ? chunk : decoder.decode(chunk, { stream: true })));
  return parts.join('') + decoder.decode();
}

async function json(stream) {
  return JSON.parse(await text(stream));
}

return { arrayBuffer, blob, buffer, bytes, json, text };
