package fetch

import (
	"runtime"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/lib/compress"
	"github.com/gonode/gonode/jsbind"
)

const (
	// readAhead is how much of a body may wait for its reader before the socket pauses.
	readAhead = 256 << 10
	// maxCodings bounds the decoders that a server can make us stack.
	maxCodings = 5
)

// A feed holds the bytes of a body until something reads them.
type feed struct {
	chunks   [][]byte
	size     int
	ended    bool
	failure  jsbind.Value
	decoders []*decoder // the last gives the plain bytes
	wake     func()     // the reader that waits for more
	exchange *exchange  // what fills it, if the network does
}

func (f *feed) push(chunk []byte) {
	f.chunks, f.size = append(f.chunks, chunk), f.size+len(chunk)
	f.notify()
}

func (f *feed) end() {
	f.ended, f.exchange = true, nil
	f.notify()
}

// fail drops what is unread, and stops the network.
func (f *feed) fail(reason jsbind.Value) {
	if f.failure != nil {
		return
	}
	f.failure, f.chunks = reason, nil
	f.closeDecoders()
	if f.exchange != nil {
		f.exchange.abandon()
	}
	f.end()
}

func (f *feed) notify() {
	if wake := f.wake; wake != nil {
		f.wake = nil
		wake()
	}
}

// take returns the next piece of the body. With none to give, it says whether that is final.
func (f *feed) take(m *module) (chunk []byte, ended bool) {
	chunk, ended, err := f.takeFrom(len(f.decoders))
	if err != nil {
		f.fail(m.causedError("terminated", m.Error(errorCode(err), "%v", err)))
		return nil, true
	}
	if ended {
		f.closeDecoders()
	}
	return chunk, ended
}

// takeFrom returns what comes out of the first depth decoders.
func (f *feed) takeFrom(depth int) (chunk []byte, ended bool, err error) {
	if depth > 0 {
		return f.decoders[depth-1].next(func() ([]byte, bool, error) { return f.takeFrom(depth - 1) })
	}
	if len(f.chunks) == 0 {
		if f.exchange != nil {
			f.exchange.resume()
		}
		return nil, f.ended, nil
	}
	chunk, f.chunks[0] = f.chunks[0], nil
	f.chunks, f.size = f.chunks[1:], f.size-len(chunk)
	return chunk, false, nil
}

func (f *feed) closeDecoders() {
	for _, d := range f.decoders {
		if d.codec != nil {
			d.cleanup.Stop()
			d.codec.Close()
		}
	}
	f.decoders = nil
}

// A decoder undoes one content coding, only as fast as its output is taken.
type decoder struct {
	options     compress.Options
	codec       compress.Codec
	cleanup     runtime.Cleanup // for a body that nobody finishes
	more, ended bool
}

// decodersFor returns none if any coding is unknown: the body is then passed on as it came.
func (m *module) decodersFor(contentEncoding string) (decoders []*decoder) {
	for _, coding := range slices.Backward(strings.Split(strings.ToLower(contentEncoding), ",")) {
		d := &decoder{options: compress.Options{Decode: true, Size: -1, Cache: &m.coders}}
		switch strings.TrimSpace(coding) {
		case "gzip", "x-gzip":
			d.options.Format = compress.Gzip
		case "deflate":
			d.options.Format = compress.Zlib
		case "br":
			d.options.Format = compress.Brotli
		case "zstd":
			d.options.Format = compress.Zstd
		default:
			return nil
		}
		decoders = append(decoders, d)
	}
	return decoders
}

func (d *decoder) open(first byte) {
	const deflateMethod = 8
	if d.options.Format == compress.Zlib && first&0x0f != deflateMethod {
		d.options.Format = compress.Raw // Some servers leave out the zlib wrapper.
	}
	d.codec = compress.New(d.options)
	d.cleanup = runtime.AddCleanup(d, compress.Codec.Close, d.codec)
}

func (d *decoder) next(source func() ([]byte, bool, error)) (chunk []byte, ended bool, err error) {
	for len(chunk) == 0 {
		var input []byte
		if !d.more {
			if d.ended {
				return nil, true, nil
			}
			input, d.ended, err = source()
			if input == nil && (!d.ended || d.codec == nil) || err != nil {
				return nil, d.ended, err
			}
		}
		if d.codec == nil {
			d.open(input[0])
		}
		flush := compress.SyncFlush
		if d.ended {
			flush = compress.Truncate
		}
		step, err := d.codec.Process(input, flush)
		if err != nil {
			return nil, true, err
		}
		chunk, d.more = step.Output, step.More
	}
	return chunk, false, nil
}
