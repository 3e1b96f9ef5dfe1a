// respondWithFile and respondWithFD. Files are read through node:fs, and so with its permissions.
const { ServerHttp2Stream, constants } = native;

const CHUNK_SIZE = 64 * 1024;
const OPTION_TYPES = { offset: 'number', length: 'number', statCheck: 'function' };

// Checks the arguments that both methods have, and gives copies of them.
function prepare(stream, givenHeaders = {}, givenOptions = {}) {
  if (stream.destroyed || stream.closed) throw errors.error('ERR_HTTP2_INVALID_STREAM', 'The stream has been destroyed');
  if (stream.headersSent) throw errors.error('ERR_HTTP2_HEADERS_SENT', 'Response has already been initiated.');
  const options = { ...errors.checkObject(givenOptions, 'options') };
  for (const [name, type] of Object.entries(OPTION_TYPES)) {
    if (options[name] !== undefined && typeof options[name] !== type) throw errors.invalidArgValue(`options.${name}`, options[name]);
  }
  const headers = { __proto__: null, ...errors.checkObject(givenHeaders, 'headers') };
  const status = (headers[':status'] = headers[':status'] | 0 || 200);
  if ([204, 205, 304].includes(status) || stream.headRequest) {
    throw errors.error('ERR_HTTP2_PAYLOAD_FORBIDDEN', `Responses with ${status} status must not have a payload`);
  }
  return { headers, options, offset: options.offset ?? 0, length: options.length ?? -1 };
}

// Copies a file to a stream, a chunk at a time. A position of null reads a pipe, and a
// negative length reads to the end. It calls release once it is done with the descriptor.
function copy(stream, fd, position, length, release) {
  let left = length < 0 ? Infinity : length;
  const finish = (error) => {
    release();
    if (error) stream.close(constants.NGHTTP2_INTERNAL_ERROR);
    else if (!stream.closed) stream.end();
  };
  const readNext = () => {
    if (stream.closed || left === 0) return finish();
    const chunk = Buffer.allocUnsafe(Math.min(left, CHUNK_SIZE));
    try {
      return require('fs').read(fd, chunk, 0, chunk.length, position, (error, size) => {
        if (error || size === 0 || stream.closed) return finish(error);
        left -= size;
        if (position !== null) position += size;
        stream.write(chunk.subarray(0, size), left > 0 ? readNext : undefined);
        return left > 0 || finish();
      });
    } catch (error) {
      return finish(error);
    }
  };
  readNext();
}

function send(stream, fd, { headers, options, offset, length }, release) {
  try {
    stream.respond(headers, { waitForTrailers: options.waitForTrailers, sendDate: options.sendDate });
  } catch (error) {
    release();
    stream.destroy(error);
    return;
  }
  copy(stream, fd, offset, length, release);
}

// Asks the script, which may answer the request in its own way.
function passesCheck(stream, { headers, options, offset, length }, stat) {
  const declined = options.statCheck?.call(stream, stat, headers, { offset, length }) === false;
  return !declined && !stream.headersSent && !stream.closed;
}

function unsendable(stat, { offset, length }) {
  if (stat.isDirectory()) return errors.error('ERR_HTTP2_SEND_FILE', 'Directories cannot be sent');
  if (stat.isFile() || (offset <= 0 && length < 0)) return undefined;
  return errors.error('ERR_HTTP2_SEND_FILE_NOSEEK', 'Offset or length can only be specified for regular files');
}

function sendOpened(stream, fd, reply, fail) {
  const fs = require('fs');
  const release = () => fs.close(fd, () => {});
  fs.fstat(fd, (statError, stat) => {
    let handedOver = false;
    try {
      const error = statError ?? unsendable(stat, reply);
      if (error) return fail(error);
      if (stream.closed || !passesCheck(stream, reply, stat)) return undefined;
      if (stat.isFile()) {
        const available = Math.max(stat.size - reply.offset, 0);
        reply.length = reply.length < 0 ? available : Math.min(reply.length, available);
        for (const name of Object.keys(reply.headers)) if (name.toLowerCase() === 'content-length') delete reply.headers[name];
        reply.headers['content-length'] = reply.length;
      } else {
        reply.offset = null;
      }
      handedOver = true;
      return send(stream, fd, reply, release);
    } finally {
      if (!handedOver) release();
    }
  });
}

native.addMembers(ServerHttp2Stream.prototype, {
  respondWithFD(file, headers, options) {
    const reply = prepare(this, headers, options);
    const fd = typeof file?.readFile === 'function' ? file.fd : file;
    if (typeof fd !== 'number') throw errors.invalidArgType('fd', file, 'number', 'FileHandle');
    const leaveOpen = () => {};
    if (!reply.options.statCheck) {
      send(this, fd, reply, leaveOpen);
      return;
    }
    require('fs').fstat(fd, (error, stat) => {
      if (error) this.destroy(error);
      else if (!this.closed && passesCheck(this, reply, stat)) send(this, fd, reply, leaveOpen);
    });
  },

  respondWithFile(path, headers, options) {
    const reply = prepare(this, headers, options);
    const fail = (error) => (reply.options.onError ? reply.options.onError(error) : this.destroy(error));
    require('fs').open(path, 'r', (error, fd) => (error ? fail(error) : sendOpened(this, fd, reply, fail)));
  },
});
