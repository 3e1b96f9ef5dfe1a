package compress

import (
	"encoding/binary"
	"hash"
	"hash/adler32"
	"hash/crc32"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
)

// encodeStep bounds the input of one step, so that a huge write yields output
// as it goes and can be cancelled.
const encodeStep = 1 << 20

// A compressor is what the libraries' writers have in common.
type compressor interface {
	io.WriteCloser
	Flush() error
	Reset(io.Writer)
}

type encoder struct {
	Options
	compressor        compressor // nil until there is input
	checksum          hash.Hash32
	total             int64
	started, finished bool

	pending []byte
	output  []byte
}

// SetLevel changes the level of a deflating codec that has just been flushed.
func SetLevel(codec Codec, level int, huffmanOnly bool) {
	if e, ok := codec.(*encoder); ok && e.Format <= Raw {
		e.Close()
		e.Level = level
		e.HuffmanOnly = huffmanOnly
		if e.started {
			e.Dictionary = nil
		}
	}
}

// Write takes the compressor's output.
func (e *encoder) Write(p []byte) (int, error) {
	e.output = append(e.output, p...)
	return len(p), nil
}

func (e *encoder) Process(input []byte, flush Flush) (Step, error) {
	if len(input) == 0 {
		input = e.pending
	}
	size := min(len(input), encodeStep)
	e.pending = input[size:]
	if len(e.pending) > 0 {
		flush = NoFlush
	}
	err := e.write(input[:size], flush)
	step := Step{Output: e.output, Consumed: size, More: len(e.pending) > 0}
	e.output = nil
	return step, err
}

func (e *encoder) write(input []byte, flush Flush) (err error) {
	if e.finished {
		return nil
	}
	if !e.started {
		e.started = true
		e.writeHeader()
	}
	if e.compressor == nil {
		e.compressor, err = e.newCompressor()
		if err != nil {
			return err
		}
	}
	e.total += int64(len(input))
	if e.Size >= 0 && (e.total > e.Size || flush == Finish && e.total < e.Size) {
		return &Error{"ZSTD_error_srcSize_wrong", 72, "Src size is incorrect"}
	}
	if e.checksum != nil {
		e.checksum.Write(input)
	}
	if _, err := e.compressor.Write(input); err != nil || flush == NoFlush {
		return err
	}

	if flush == Finish {
		err, e.finished = e.compressor.Close(), true
		e.writeTrailer()
		e.Close()
		return err
	}
	err = e.compressor.Flush()
	if flush == FullFlush && e.Format <= Raw {
		SetLevel(e, e.Level, e.HuffmanOnly)
	}
	return err
}

func (e *encoder) key() cacheKey {
	key := cacheKey{format: max(e.Format, Raw), level: e.Level, windowBits: e.WindowBits, checksum: e.Checksum}
	if e.HuffmanOnly {
		key.level = flate.HuffmanOnly
	}
	return key
}

func (e *encoder) Close() {
	if e.compressor != nil && e.Dictionary == nil {
		e.compressor.Reset(io.Discard)
		e.Cache.pool(e.key()).Put(e.compressor)
	}
	e.compressor = nil
}

func (e *encoder) newCompressor() (compressor, error) {
	key := e.key()
	if e.Dictionary == nil {
		if reused, ok := e.Cache.pool(key).Get().(compressor); ok {
			reused.Reset(e)
			return reused, nil
		}
	}
	switch {
	case e.Format == Brotli:
		return brotli.NewWriterOptions(e, brotli.WriterOptions{Quality: e.Level, LGWin: e.WindowBits}), nil
	case e.Format == Zstd:
		return zstd.NewWriter(e, e.zstdOptions()...)
	case e.WindowBits < 15 && key.level != flate.NoCompression && key.level != flate.HuffmanOnly:
		writer, err := flate.NewWriterWindow(e, 1<<e.WindowBits)
		if err == nil {
			writer.ResetDict(e, e.Dictionary)
		}
		return writer, err
	}
	return flate.NewWriterDict(e, key.level, e.Dictionary)
}

func (e *encoder) zstdOptions() []zstd.EOption {
	options := []zstd.EOption{
		zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true), zstd.WithEncoderCRC(e.Checksum),
		zstd.WithEncoderLevel(zstd.EncoderLevelFromZstd(e.Level)), zstd.WithWindowSize(1 << e.WindowBits),
	}
	if isTrainedDictionary(e.Dictionary) {
		return append(options, zstd.WithEncoderDict(e.Dictionary))
	} else if e.Dictionary != nil {
		return append(options, zstd.WithEncoderDictRaw(0, e.Dictionary))
	}
	return options
}

func isTrainedDictionary(dictionary []byte) bool {
	return len(dictionary) >= 4 && binary.LittleEndian.Uint32(dictionary) == 0xec30a437
}

// The libraries' own gzip and zlib writers cannot change level or window size,
// so the few bytes around a deflate stream are written here.

func (e *encoder) writeHeader() {
	const unix = 3
	switch e.Format {
	case Gzip:
		e.checksum = crc32.NewIEEE()
		var effort byte
		if e.Level == flate.BestCompression {
			effort = 2
		} else if e.effort() == 0 {
			effort = 4
		}
		e.output = append(e.output, 0x1f, 0x8b, 8, 0, 0, 0, 0, 0, effort, unix)
	case Zlib:
		e.checksum = adler32.New()
		header := uint16(e.WindowBits-8)<<12 | 8<<8 | uint16(e.effort())<<6
		if e.Dictionary != nil {
			header |= presetDictionary
		}
		e.output = binary.BigEndian.AppendUint16(e.output, header+31-header%31)
		if e.Dictionary != nil {
			e.output = binary.BigEndian.AppendUint32(e.output, adler32.Checksum(e.Dictionary))
		}
	}
}

// effort is the level in the two bits that a zlib header has for it.
func (e *encoder) effort() int {
	switch {
	case e.Level == flate.DefaultCompression, e.Level == 6:
		return 2
	case e.Level > 6:
		return 3
	}
	return min(e.Level/2, 1)
}

func (e *encoder) writeTrailer() {
	switch e.Format {
	case Gzip:
		e.output = binary.LittleEndian.AppendUint32(e.output, e.checksum.Sum32())
		e.output = binary.LittleEndian.AppendUint32(e.output, uint32(e.total))
	case Zlib:
		e.output = e.checksum.Sum(e.output)
	}
}
