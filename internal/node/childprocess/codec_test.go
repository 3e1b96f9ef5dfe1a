package childprocess

import (
	"slices"
	"testing"
)

func framesOf(c codec, input []byte, pieceSize int) (frames []string) {
	var pending []byte
	for piece := range slices.Chunk(input, pieceSize) {
		scanned := len(pending)
		pending = append(pending, piece...)
		for {
			frame, rest := c.split(pending, scanned)
			if frame == nil {
				break
			}
			frames, pending, scanned = append(frames, string(frame)), rest, 0
		}
	}
	return frames
}

func FuzzFramingIgnoresChunking(f *testing.F) {
	f.Add([]byte("{}\n\n[1]\n2"), byte(0))
	f.Add([]byte("\x00\x00\x00\x02ab\x00\x00\x00\x00\xff\xff\xff\xffa"), byte(2))
	f.Fuzz(func(t *testing.T, input []byte, size byte) {
		for _, c := range []codec{jsonCodec{}, advancedCodec{}} {
			whole, pieces := framesOf(c, input, len(input)+1), framesOf(c, input, int(size)+1)
			if !slices.Equal(whole, pieces) {
				t.Errorf("%s: %q whole, but %q in pieces", c.name(), whole, pieces)
			}
		}
	})
}
