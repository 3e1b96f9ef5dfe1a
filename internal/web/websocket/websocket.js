const { bytesOf, encodeFrame, newHandshake, newParser } = native;
const { Event, EventTarget, defineHandler, defineInterface, dispatchTrusted } = require('#event-target');
const { CloseEvent, ErrorEvent, MessageEvent } = require('#web-events');
const { clearTimeout, setImmediate, setTimeout } = require('timers');

const [CONNECTING, OPEN, CLOSING, CLOSED] = [0, 1, 2, 3];
const [TEXT, BINARY, CLOSE, PING] = [1, 2, 8, 9];
const PONG = 10;
const NO_STATUS = 1005;
const ABNORMAL = 1006;
const CLOSE_TIMEOUT = 30_000;

function parseURL(text) {
  const url = URL.parse(text);
  if (!url) throw new DOMException('TypeError: Invalid URL', 'SyntaxError');
  url.protocol = url.protocol.replace(/^http/, 'ws');
  if (url.protocol !== 'ws:' && url.protocol !== 'wss:') throw new DOMException('expected a ws: or wss: url', 'SyntaxError');
  if (url.href.includes('#')) throw new DOMException('hash', 'SyntaxError');
  return url;
}

function parseProtocols(given = []) {
  const protocols = typeof given === 'object' ? Array.from(given, String) : [`${given}`];
  const distinct = new Set(protocols.map((name) => name.toLowerCase()));
  if (distinct.size < protocols.length || !protocols.every((name) => /^[\w!#$%&'*+.^`|~-]+$/.test(name))) {
    throw new DOMException('Invalid Sec-WebSocket-Protocol value', 'SyntaxError');
  }
  return protocols;
}

function closePayload(code, reason = '') {
  return code === NO_STATUS ? Buffer.alloc(0) : Buffer.concat([Buffer.of(code >> 8, code), Buffer.from(reason)]);
}

class WebSocket extends EventTarget {
  #url;
  #state = CONNECTING;
  #protocol = '';
  #binaryType = 'blob';
  #buffered = 0;
  #request;
  #socket;
  #failure;
  #farewell; // the code and reason of the server's close frame
  #closeTimer;
  #latestPing;
  #ponging = false;

  constructor(url, options = undefined) {
    if (arguments.length === 0) throw new TypeError('WebSocket constructor: 1 argument required, but 0 found.');
    super();
    const init = typeof options === 'object' && !options?.[Symbol.iterator] ? options ?? {} : { protocols: options };
    if (init.dispatcher) throw errors.unsupported('the dispatcher option of WebSocket');
    this.#url = parseURL(`${url}`);
    this.#connect(parseProtocols(init.protocols), init.headers);
  }

  get url() { return this.#url.href; }
  get readyState() { return this.#state; }
  get bufferedAmount() { return this.#buffered; }
  get protocol() { return this.#protocol; }
  get extensions() { return ''; }
  get binaryType() { return this.#binaryType; }

  set binaryType(type) {
    this.#binaryType = type === 'arraybuffer' ? type : 'blob';
  }

  send(data) {
    if (this.#state === CONNECTING) throw new DOMException('Sent before connected.', 'InvalidStateError');
    if (this.#state !== OPEN) return;
    const isBinary = typeof data === 'object' && (ArrayBuffer.isView(data) || data instanceof ArrayBuffer || data instanceof Blob);
    const payload = bytesOf(data);
    const { length } = payload;
    this.#buffered += length;
    this.#socket.write(encodeFrame(isBinary ? BINARY : TEXT, payload), () => { this.#buffered -= length; });
  }

  close(code = undefined, reason = '') {
    if (code !== undefined && +code !== 1000 && !(code >= 3000 && code <= 4999)) throw new DOMException('invalid code', 'InvalidAccessError');
    const size = Buffer.byteLength(`${reason}`);
    if (size > 123) throw new DOMException(`Reason must be less than 123 bytes; received ${size}`, 'SyntaxError');
    if (this.#state === CONNECTING) this.#fail('Connection was closed before it was established.');
    else this.#sendClose(code ?? (size > 0 ? 1000 : NO_STATUS), `${reason}`);
  }

  #connect(protocols, extraHeaders) {
    const [key, accept] = newHandshake();
    const headers = {
      'user-agent': 'node',
      ...extraHeaders && Object.fromEntries(new Headers(extraHeaders)),
      'connection': 'upgrade',
      'upgrade': 'websocket',
      'sec-websocket-key': key,
      'sec-websocket-version': '13',
    };
    if (protocols.length > 0) headers['sec-websocket-protocol'] = protocols.join(', ');

    const client = require(this.#url.protocol === 'wss:' ? 'https' : 'http');
    const refuse = () => this.#fail('Received network error or non-101 status code.');
    const agent = new client.Agent({ proxyEnv: client.globalAgent.options?.proxyEnv });
    this.#request = client.get(this.url.replace('ws', 'http'), { headers, agent });
    this.#request.on('error', refuse).on('response', refuse).on('close', () => this.#socket ?? this.#closed());
    this.#request.on('upgrade', ({ headers: answer }, socket, head) => {
      this.#socket = socket.on('error', () => {}).on('end', () => socket.end()).on('close', () => this.#closed());
      const protocol = answer['sec-websocket-protocol'];
      if (answer.upgrade?.toLowerCase() !== 'websocket' || answer['sec-websocket-accept'] !== accept) {
        this.#fail('The server did not accept the WebSocket handshake.');
      } else if (answer['sec-websocket-extensions'] || (protocol ? !protocols.includes(protocol) : protocols.length > 0)) {
        this.#fail('The server chose a protocol or extension that was not requested.');
      } else {
        this.#open(protocol ?? '', head);
      }
    });
  }

  #open(protocol, head) {
    this.#state = OPEN;
    this.#protocol = protocol;
    if (head.length > 0) this.#socket.unshift(head);
    const parse = newParser((opcode, data) => this.#receive(opcode, data), (reason, code) => this.#fail(reason, code));
    dispatchTrusted(this, new Event('open'));
    // What awaits the open event may add its listeners before the first message.
    setImmediate(() => this.#socket.setNoDelay().on('data', parse));
  }

  #receive(opcode, data) {
    if (opcode === CLOSE) {
      const payload = Buffer.from(data);
      this.#farewell ??= { code: payload.length > 0 ? payload.readUInt16BE() : NO_STATUS, reason: payload.toString('utf8', 2) };
      this.#sendClose(this.#farewell.code);
      this.#socket.end();
    } else if (opcode === PING) {
      this.#latestPing = data;
      this.#pong();
    } else if (opcode !== PONG && this.#state === OPEN) {
      const asBlob = opcode === BINARY && this.#binaryType === 'blob';
      dispatchTrusted(this, new MessageEvent('message', { data: asBlob ? new Blob([data]) : data, origin: this.#url.origin }));
    }
  }

  // A server that pings but does not read gets only its latest ping answered.
  #pong() {
    if (this.#state !== OPEN || this.#ponging) return;
    if (this.#socket.writableNeedDrain) {
      this.#ponging = true;
      this.#socket.once('drain', () => {
        this.#ponging = false;
        this.#pong();
      });
      return;
    }
    this.#socket.write(encodeFrame(PONG, bytesOf(this.#latestPing)));
  }

  #sendClose(code, reason) {
    if (this.#state !== OPEN) return;
    this.#state = CLOSING;
    this.#socket.write(encodeFrame(CLOSE, closePayload(code, reason)));
    this.#closeTimer = setTimeout(() => this.#socket.destroy(), CLOSE_TIMEOUT).unref();
  }

  #fail(message, code) {
    if (this.#state === CLOSED) return;
    this.#failure ??= message;
    if (code) this.#sendClose(code);
    this.#state = CLOSING;
    (this.#socket ?? this.#request).destroy();
  }

  #closed() {
    if (this.#state === CLOSED) return;
    this.#state = CLOSED;
    clearTimeout(this.#closeTimer);
    if (!this.#farewell) {
      const error = new TypeError(this.#failure);
      dispatchTrusted(this, new ErrorEvent('error', { error, message: error.message }));
    }
    dispatchTrusted(this, new CloseEvent('close', { wasClean: Boolean(this.#farewell), code: ABNORMAL, ...this.#farewell }));
  }
}

defineInterface(WebSocket);
for (const type of ['open', 'error', 'close', 'message']) defineHandler(WebSocket.prototype, type);
for (const [name, value] of Object.entries({ CONNECTING, OPEN, CLOSING, CLOSED })) {
  for (const holder of [WebSocket, WebSocket.prototype]) Object.defineProperty(holder, name, { value, enumerable: true });
}

return { WebSocket };
