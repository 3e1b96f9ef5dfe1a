package websocket

import (
	"fmt"
	"slices"
	"testing"
)

func FuzzParserIsBoundedAndIgnoresChunking(f *testing.F) {
	f.Add([]byte("\x01\x02he\x89\x01p\x80\x03llo\x88\x02\x03\xe8"), uint8(0))
	f.Add([]byte("\x82\x7f\xff\xff\xff\xff\xff\xff\xff\xff"), uint8(2))
	f.Add([]byte("\x81\x7e\x00\x01\xff"), uint8(1))
	f.Fuzz(func(t *testing.T, data []byte, step uint8) {
		parse := func(size int) (seen []string) {
			p := parser{limit: 64}
			for chunk := range slices.Chunk(data, size) {
				fault := p.feed(chunk, func(opcode byte, payload []byte) { seen = append(seen, fmt.Sprint(opcode, payload)) })
				if len(p.message) > p.limit || len(p.control) > maxControlPayload || len(p.header) > 10 {
					t.Fatalf("the parser holds too much: %+v", p)
				}
				if fault != nil {
					return append(seen, fault.reason)
				}
			}
			return seen
		}
		if whole, pieces := parse(len(data)+1), parse(int(step)+1); !slices.Equal(whole, pieces) {
			t.Fatalf("whole: %q, in pieces: %q", whole, pieces)
		}
	})
}
