// Package compress drives Go's compression libraries the way zlib is driven:
// the caller pushes input, chooses when to flush, and takes output in bounded
// steps. Errors carry the codes and messages of the C libraries.
//
// A Codec may be used from any goroutine, but from only one at a time.
package compress

import "sync"

// Format is a compressed data format.
type Format int

// The formats. Unzip decodes either Zlib or Gzip.
const (
	Zlib Format = iota
	Gzip
	Raw
	Unzip
	Brotli
	Zstd
)

// Flush says what follows a piece of input.
type Flush int

// The kinds of flush.
const (
	NoFlush   Flush = iota
	SyncFlush       // all output so far can be decoded
	FullFlush       // and later output does not refer back to it
	Finish          // the stream is complete
	Truncate        // the input ends, whether or not the stream is complete
)

// ZstdWindowLimit is the default WindowBits of a zstd decoder, which refuses larger windows.
const ZstdWindowLimit = 27

// Options configure a Codec. Formats ignore what does not apply to them.
type Options struct {
	Format      Format
	Decode      bool
	Level       int
	WindowBits  int // a decoder takes 0 for the format's default
	HuffmanOnly bool
	Checksum    bool
	Size        int64 // the promised size of the input, or -1
	Dictionary  []byte
	Cache       *Cache
}

// A Cache keeps library coders for reuse: making one costs far more than coding
// a small input. It is safe for concurrent use, and the zero value is ready.
type Cache struct {
	pools sync.Map // of *sync.Pool, by cacheKey
}

type cacheKey struct {
	format            Format
	decode, checksum  bool
	level, windowBits int
}

func (c *Cache) pool(key cacheKey) *sync.Pool {
	pool, ok := c.pools.Load(key)
	if !ok {
		pool, _ = c.pools.LoadOrStore(key, new(sync.Pool))
	}
	return pool.(*sync.Pool)
}

// A Step is the result of one call of Process.
type Step struct {
	Output   []byte // owned by the caller
	Consumed int    // bytes of input; those after the end of a stream are not
	More     bool   // Output was cut short: call Process again with no input
	Trailing bool   // the stream has ended, and something followed it
}

// A Codec compresses or decompresses one stream.
type Codec interface {
	// Process takes input, which must not change until a step has no More.
	// Output may be valid even with an error.
	Process(input []byte, flush Flush) (Step, error)
	// Close releases the codec.
	Close()
}

// New makes a Codec.
func New(options Options) Codec {
	if options.Decode {
		return newDecoder(options)
	}
	return &encoder{Options: options}
}

// All codes a whole input on the calling goroutine. It stops with
// ErrTooLarge once the output passes limit.
func All(options Options, input []byte, flush Flush, limit int) (Step, error) {
	if options.Decode {
		return decodeAll(options, input, flush, limit)
	}
	e := &encoder{Options: options}
	defer e.Close()
	err := e.write(input, flush)
	if err == nil && len(e.output) > limit {
		err = ErrTooLarge
	}
	return Step{Output: e.output, Consumed: len(input)}, err
}

// An Error is a failure as the C library of the format would report it.
type Error struct {
	Code    string
	Errno   int
	Message string
}

func (e *Error) Error() string { return e.Message }

// ErrTooLarge reports output beyond the limit given to [All].
var ErrTooLarge error = &Error{Message: "output is too large"}

func dataError(message string) *Error { return &Error{"Z_DATA_ERROR", -3, message} }
