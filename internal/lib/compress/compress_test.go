package compress

import (
	"bytes"
	"compress/gzip"
	"io"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"
)

func sample(random *rand.Rand, size int) []byte {
	// Noise is slow to compress, so a large sample repeats itself.
	data := make([]byte, min(size, 20_011))
	for i := range data {
		data[i] = "aab c\n"[random.IntN(6)]
	}
	return bytes.Repeat(data, size/max(len(data), 1)+1)[:size]
}

// feed passes input to a new codec in random pieces, with random flushes.
func feed(options Options, input []byte, random *rand.Rand) (output []byte, err error) {
	codec := New(options)
	defer codec.Close()
	for flush := NoFlush; flush != Finish; {
		size := random.IntN(len(input) + 1)
		flush = Flush(random.IntN(3))
		if size == len(input) {
			flush = Finish
		}
		for piece, more := input[:size], true; more; piece = nil {
			step, err := codec.Process(piece, flush)
			output = append(output, step.Output...)
			more = step.More
			if err != nil {
				return output, err
			}
		}
		input = input[size:]
	}
	return output, nil
}

func options(format Format, cache *Cache) (encode, decode Options) {
	encode = Options{Format: format, Level: 3, WindowBits: 15, Size: -1, Cache: cache}
	decode = Options{Format: format, Decode: true, WindowBits: 27, Cache: cache}
	return encode, decode
}

func TestResultDoesNotDependOnChunksOrFlushes(t *testing.T) {
	random, cache := rand.New(rand.NewPCG(1, 2)), new(Cache)
	for _, format := range []Format{Zlib, Gzip, Raw, Brotli, Zstd} {
		encode, decode := options(format, cache)
		for _, size := range []int{0, 1, 500, 70_000, 2*encodeStep + 1} {
			input := sample(random, size)
			packed, err := feed(encode, input, random)
			if err != nil {
				t.Fatal(err)
			}
			if output, err := feed(decode, packed, random); err != nil || !bytes.Equal(output, input) {
				t.Fatalf("format %d, %d bytes: got %d bytes, %v", format, size, len(output), err)
			}
		}
	}
}

func TestStandardLibraryReadsOurGzip(t *testing.T) {
	input := sample(rand.New(rand.NewPCG(3, 4)), 5000)
	encode, _ := options(Gzip, new(Cache))
	step, err := All(encode, input, Finish, len(input))
	if err != nil {
		t.Fatal(err)
	}
	reader, err := gzip.NewReader(bytes.NewReader(step.Output))
	if err != nil {
		t.Fatal(err)
	}
	if output, err := io.ReadAll(reader); err != nil || !bytes.Equal(output, input) {
		t.Fatalf("got %d bytes, %v", len(output), err)
	}
}

func TestTruncationIsAnErrorAndDamageNeverPanics(t *testing.T) {
	random, cache := rand.New(rand.NewPCG(5, 6)), new(Cache)
	for _, format := range []Format{Zlib, Gzip, Raw, Brotli, Zstd} {
		encode, decode := options(format, cache)
		packed, _ := feed(encode, sample(random, 300), random)
		for at := 1; at < len(packed); at++ {
			if _, err := All(decode, packed[:at], Finish, 1<<20); err == nil {
				t.Errorf("format %d: %d of %d bytes were accepted", format, at, len(packed))
			}
			damaged := bytes.Clone(packed)
			damaged[at] ^= 0x55
			_, _ = feed(decode, damaged, random) // not every format has a checksum
		}
	}
}

func TestAbandonedDecoderEndsItsGoroutine(t *testing.T) {
	_, decode := options(Gzip, new(Cache))
	codec := newDecoder(decode)
	if _, err := codec.Process([]byte{0x1f}, NoFlush); err != nil {
		t.Fatal(err)
	}
	for ended, deadline := codec.paused, time.After(10*time.Second); ; runtime.GC() {
		select {
		case err := <-ended:
			t.Log("the goroutine ended with", err)
			return
		case <-deadline:
			t.Fatal("the goroutine is still waiting for input")
		default:
		}
	}
}
