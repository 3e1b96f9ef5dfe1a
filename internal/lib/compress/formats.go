package compress

import (
	"cmp"
	"encoding/binary"
	"errors"
	"hash/adler32"
	"hash/crc32"
	"io"
	"reflect"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
)

const presetDictionary = 1 << 5 // in a zlib header

func (d *decoding) decode() error {
	switch d.Format {
	case Raw:
		return d.inflate(d.Dictionary, io.Discard)
	case Brotli:
		return d.decodeBrotli()
	case Zstd:
		return d.decodeZstd()
	}
	start, err := d.source.Peek(2)
	if err != nil {
		return err
	}
	if d.Format == Zlib || d.Format == Unzip && string(start) != "\x1f\x8b" {
		return d.decodeZlib()
	}
	// A gzip file is any number of members, and may be padded with zeros.
	for {
		if err := d.decodeGzipMember(); err != nil {
			return err
		}
		if next, err := d.source.Peek(1); err != nil || next[0] == 0 {
			return nil
		}
	}
}

func (d *decoding) inflate(dictionary []byte, observe io.Writer) error {
	pool := d.Cache.pool(cacheKey{format: Raw, decode: true})
	reader, ok := pool.Get().(io.Reader)
	if !ok {
		reader = flate.NewReaderOpts(d.source, flate.WithPartialBlock())
	}
	defer pool.Put(reader)
	if err := reader.(flate.Resetter).Reset(d.source, dictionary); err != nil {
		return err
	}
	err := d.drain(reader, observe)
	if _, corrupt := errors.AsType[flate.CorruptInputError](err); corrupt {
		return dataError("invalid compressed data")
	}
	return err
}

// next reads a few bytes, which are valid until the next read.
func (d *decoding) next(n int) ([]byte, error) {
	data, err := d.source.Peek(n)
	if err == nil {
		_, err = d.source.Discard(n)
	}
	return data, err
}

// expect reads bytes that must equal want.
func (d *decoding) expect(want []byte, mismatch *Error) error {
	data, err := d.next(len(want))
	if err == nil && string(data) != string(want) {
		return mismatch
	}
	return err
}

func (d *decoding) decodeZlib() error {
	start, err := d.next(2)
	if err != nil {
		return err
	}
	var dictionary []byte
	switch header := binary.BigEndian.Uint16(start); {
	case header%31 != 0:
		return dataError("incorrect header check")
	case header>>8&15 != 8:
		return dataError("unknown compression method")
	case header>>12 > 7:
		return dataError("invalid window size")
	case header&presetDictionary != 0 && d.Dictionary == nil:
		return &Error{"Z_NEED_DICT", 2, "Missing dictionary"}
	case header&presetDictionary != 0:
		dictionary = d.Dictionary
		identifier := binary.BigEndian.AppendUint32(nil, adler32.Checksum(dictionary))
		if err := d.expect(identifier, &Error{"Z_NEED_DICT", 2, "Bad dictionary"}); err != nil {
			return err
		}
	}
	checksum := adler32.New()
	if err := d.inflate(dictionary, checksum); err != nil {
		return err
	}
	return d.expect(checksum.Sum(nil), dataError("incorrect data check"))
}

// gzipCheck sums a member's contents.
type gzipCheck struct{ crc, size uint32 }

func (c *gzipCheck) Write(p []byte) (int, error) {
	c.crc, c.size = crc32.Update(c.crc, crc32.IEEETable, p), c.size+uint32(len(p))
	return len(p), nil
}

func (d *decoding) decodeGzipMember() error {
	if err := d.skipGzipHeader(); err != nil {
		return err
	}
	var check gzipCheck
	if err := d.inflate(nil, &check); err != nil {
		return err
	}
	if err := d.expect(binary.LittleEndian.AppendUint32(nil, check.crc), dataError("incorrect data check")); err != nil {
		return err
	}
	return d.expect(binary.LittleEndian.AppendUint32(nil, check.size), dataError("incorrect length check"))
}

func (d *decoding) skipGzipHeader() error {
	const hasCRC, hasExtra, hasName, hasComment, reserved = 2, 4, 8, 16, 0xe0
	start := []byte{0x1f, 0x8b, 8}
	if err := d.expect(start[:2], dataError("incorrect header check")); err != nil {
		return err
	}
	if err := d.expect(start[2:], dataError("unknown compression method")); err != nil {
		return err
	}
	fixed, err := d.next(7)
	if err != nil {
		return err
	}
	flags := fixed[0]
	if flags&reserved != 0 {
		return dataError("unknown header flags set")
	}

	sum := crc32.Update(crc32.ChecksumIEEE(start), crc32.IEEETable, fixed)
	readByte := func() byte { // It gives zeros after a failure.
		var data []byte
		if err == nil {
			data, err = d.next(1)
		}
		if err != nil {
			return 0
		}
		sum = crc32.Update(sum, crc32.IEEETable, data)
		return data[0]
	}
	if flags&hasExtra != 0 {
		for range int(readByte()) | int(readByte())<<8 {
			readByte()
		}
	}
	for _, text := range [...]byte{hasName, hasComment} {
		for c := flags & text; c != 0; {
			c = readByte()
		}
	}
	if flags&hasCRC != 0 && err == nil {
		return d.expect(binary.LittleEndian.AppendUint16(nil, uint16(sum)), dataError("header crc mismatch"))
	}
	return err
}

func (d *decoding) decodeBrotli() error {
	reader := brotli.NewReader(d.source)
	err := d.drain(reader, io.Discard)
	if err == nil {
		return nil
	}
	// The library exports neither its errors nor how much input it left.
	switch reason, ok := strings.CutPrefix(err.Error(), "brotli: "); {
	case !ok:
		return err
	case reason == "excessive input":
		d.unread = reflect.ValueOf(reader).Elem().FieldByName("in").Len()
		return nil
	default:
		return &Error{"ERR__ERROR_FORMAT_" + reason, -1, "Decompression failed"}
	}
}

func (d *decoding) decodeZstd() error {
	if _, err := d.source.Peek(1); err != nil {
		return nil // no frames at all
	}
	options := []zstd.DOption{zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(1 << cmp.Or(d.WindowBits, ZstdWindowLimit))}
	if isTrainedDictionary(d.Dictionary) {
		options = append(options, zstd.WithDecoderDicts(d.Dictionary))
	} else if d.Dictionary != nil {
		options = append(options, zstd.WithDecoderDictRaw(0, d.Dictionary))
	}
	reader, err := zstd.NewReader(d.source, options...)
	if err == nil {
		defer reader.Close()
		err = d.drain(reader, io.Discard)
	}

	switch {
	case err == nil, err == ErrTooLarge, errors.Is(err, io.ErrUnexpectedEOF):
		return err
	case errors.Is(err, zstd.ErrMagicMismatch):
		return &Error{"ZSTD_error_prefix_unknown", 10, "Unknown frame descriptor"}
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return &Error{"ZSTD_error_frameParameter_windowTooLarge", 16, "Frame requires too much memory for decoding"}
	case errors.Is(err, zstd.ErrCRCMismatch):
		return &Error{"ZSTD_error_checksum_wrong", 22, "Restored data doesn't match checksum"}
	}
	return &Error{"ZSTD_error_corruption_detected", 20, "Data corruption detected"}
}
