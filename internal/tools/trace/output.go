package trace

import (
	"fmt"
	"slices"
	"unicode/utf8"
)

// maxOutputText is how much of one write a page shows.
const maxOutputText = 64 << 10

// outputText turns writes into text. It holds back the start of a character that one
// ends with, for standard output and for standard error.
type outputText struct{ unfinished [2][]byte }

func (o *outputText) decode(fd int, data []byte) string {
	held := &o.unfinished[0]
	if fd == 2 {
		held = &o.unfinished[1]
	}
	if len(*held) > 0 {
		data = append(*held, data...)
	}
	whole := wholeCharacters(data)
	*held = slices.Clone(data[len(whole):])
	return shorten(whole, maxOutputText)
}

// shorten cuts long text between two characters, and says so.
func shorten(data []byte, limit int) string {
	if len(data) <= limit {
		return string(data)
	}
	kept := wholeCharacters(data[:limit])
	return fmt.Sprintf("%s… [%d more bytes]\n", kept, len(data)-len(kept))
}

// wholeCharacters leaves out the start of a character at the end.
func wholeCharacters(data []byte) []byte {
	for start := len(data) - 1; start >= max(len(data)-utf8.UTFMax, 0); start-- {
		if !utf8.RuneStart(data[start]) {
			continue
		}
		if !utf8.FullRune(data[start:]) {
			return data[:start]
		}
		break
	}
	return data
}
