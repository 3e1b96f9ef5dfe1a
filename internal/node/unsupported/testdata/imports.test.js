const assert = require('node:assert');

const { constants, Http2ServerRequest } = require('node:http2');
assert.deepStrictEqual([constants.HTTP2_HEADER_PATH, constants.NGHTTP2_CANCEL], [':path', 8]);
assert.strictEqual({} instanceof Http2ServerRequest, false);
assert.strictEqual(require('node:inspector').url(), undefined);
assert.strictEqual(require('node:sea').isSea(), false);
