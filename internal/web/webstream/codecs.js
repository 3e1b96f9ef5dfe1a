// The transform streams that encode, decode, compress and decompress.
const { TransformStream } = native;
const { defineInterface, describe, invalidThis } = require('#event-target');
const INSPECT = Symbol.for('nodejs.util.inspect.custom');

class TextEncoderStream {
  #fields;

  constructor() {
    const encoder = new TextEncoder();
    let held = ''; // a leading surrogate, whose partner may start the next chunk
    const { readable, writable } = new TransformStream({
      transform(chunk, controller) {
        const text = `${held}${chunk}`;
        const end = (text.charCodeAt(text.length - 1) & 0xfc00) === 0xd800 ? text.length - 1 : text.length;
        held = text.slice(end);
        if (end > 0) controller.enqueue(encoder.encode(text.slice(0, end)));
      },
      flush(controller) {
        if (held) controller.enqueue(encoder.encode(held));
      },
    });
    this.#fields = { encoding: 'utf-8', readable, writable };
  }

  get encoding() { return this.#fields.encoding; }
  get readable() { return this.#fields.readable; }
  get writable() { return this.#fields.writable; }

  [INSPECT](depth, options, inspect) {
    if (!(#fields in Object(this))) throw invalidThis('TextEncoderStream');
    return describe(this, this.#fields, depth, options, inspect);
  }
}

class TextDecoderStream {
  #fields;

  constructor(label = 'utf-8', options = undefined) {
    const decoder = new TextDecoder(label, options);
    const { readable, writable } = new TransformStream({
      transform(chunk, controller) {
        if (chunk === undefined) throw errors.invalidArgType('chunk', chunk, 'ArrayBuffer', 'ArrayBufferView');
        const text = decoder.decode(chunk, { stream: true });
        if (text) controller.enqueue(text);
      },
      flush(controller) {
        const text = decoder.decode();
        if (text) controller.enqueue(text);
      },
    });
    const { encoding, fatal, ignoreBOM } = decoder;
    this.#fields = { encoding, fatal, ignoreBOM, readable, writable };
  }

  get encoding() { return this.#fields.encoding; }
  get fatal() { return this.#fields.fatal; }
  get ignoreBOM() { return this.#fields.ignoreBOM; }
  get readable() { return this.#fields.readable; }
  get writable() { return this.#fields.writable; }

  [INSPECT](depth, options, inspect) {
    if (!(#fields in Object(this))) throw invalidThis('TextDecoderStream');
    return describe(this, this.#fields, depth, options, inspect);
  }
}

const CODERS = new Map([
  ['deflate', ['createDeflate', 'createInflate']],
  ['deflate-raw', ['createDeflateRaw', 'createInflateRaw']],
  ['gzip', ['createGzip', 'createGunzip']],
  ['brotli', ['createBrotliCompress', 'createBrotliDecompress']],
]);

function openCoder(format, decoding) {
  const names = CODERS.get(`${format}`);
  if (!names) throw errors.invalidArgValue('format', format, 'is invalid');
  const coder = require('zlib')[names[decoding ? 1 : 0]]();
  return require('#web-stream-adapters').coderToWeb(coder);
}

class CompressionStream {
  #pair;

  constructor(format) {
    this.#pair = openCoder(format, false);
  }

  get readable() { return this.#pair.readable; }
  get writable() { return this.#pair.writable; }

  [INSPECT](depth, options, inspect) {
    return describe(this, this.#pair, depth, options, inspect);
  }
}

class DecompressionStream {
  #pair;

  constructor(format) {
    this.#pair = openCoder(format, true);
  }

  get readable() { return this.#pair.readable; }
  get writable() { return this.#pair.writable; }

  [INSPECT](depth, options, inspect) {
    return describe(this, this.#pair, depth, options, inspect);
  }
}

[TextEncoderStream, TextDecoderStream, CompressionStream, DecompressionStream].forEach(defineInterface);

return { TextEncoderStream, TextDecoderStream, CompressionStream, DecompressionStream };
