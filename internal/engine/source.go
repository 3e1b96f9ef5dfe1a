package engine

import (
	"strings"
	"sync"
	"unicode/utf16"

	"github.com/dop251/goja"
)

// A Source is the text that a program was compiled from, as its author wrote
// it. It is immutable once in use, and runtimes may share it.
type Source struct {
	// Name is the name that the program was compiled under.
	Name string
	Text string

	// Prefix is the length of the wrapper put before the first line.
	Prefix int

	// Map, if set, takes a position in generated code back to Text. Lines count
	// from 1 and columns from 0.
	Map func(line, column int) (int, int)

	// LineOffset and ColumnOffset place Text within a larger document.
	LineOffset, ColumnOffset int

	split sync.Once
	lines []string
}

// A Position is a place in a script. Lines and columns count from 1, and
// columns count UTF-16 code units.
type Position struct {
	File         string
	Line, Column int

	// Text is the whole line, if the source is known.
	Text string

	// callee is the expression being called, if the position is at a call.
	callee string
}

// Position returns the place in the original source that a frame is running.
func (r *Realm) Position(frame goja.StackFrame) Position {
	at := frame.Position()
	if source := r.sources[at.Filename]; source != nil {
		return source.locateFrame(at.Line, at.Column-1)
	}
	return Position{File: at.Filename, Line: at.Line, Column: at.Column}
}

// Line returns a line of the text without its ending, or "" if there is none.
func (s *Source) Line(number int) string {
	s.split.Do(func() { s.lines = strings.Split(s.Text, "\n") })
	if number < 1 || number > len(s.lines) {
		return ""
	}
	return strings.TrimSuffix(s.lines[number-1], "\r")
}

// Locate takes a line and a byte offset within it, in the compiled code without
// its wrapper, back to the original text.
func (s *Source) Locate(line, offset int) Position {
	return s.position(s.original(line, offset))
}

func (s *Source) locateFrame(line, offset int) Position {
	if line == 1 {
		offset -= s.Prefix
	}
	line, offset = s.original(line, offset)

	// goja places a call at its parenthesis, and V8 at the function's name.
	text := s.Line(line)
	if !strings.HasPrefix(text[offset:], "(") {
		return s.position(line, offset)
	}
	position := s.position(line, startOfWord(text, offset, ""))
	position.callee = text[startOfWord(text, offset, "."):offset]
	return position
}

func (s *Source) original(line, offset int) (int, int) {
	if s.Map != nil {
		line, offset = s.Map(line, max(offset, 0))
	}
	return line, min(max(offset, 0), len(s.Line(line)))
}

func (s *Source) position(line, offset int) Position {
	position := Position{File: s.Name, Line: line + s.LineOffset, Column: 1, Text: s.Line(line)}
	for _, char := range position.Text[:offset] {
		position.Column += utf16.RuneLen(char)
	}
	if line == 1 {
		position.Column += s.ColumnOffset
	}
	return position
}

// startOfWord goes back from end over the characters of a name, and over extra.
func startOfWord(text string, end int, extra string) int {
	for ; end > 0; end-- {
		c := text[end-1]
		isLetter := 'a' <= c|0x20 && c|0x20 <= 'z' || c >= 0x80
		if !isLetter && strings.IndexByte("0123456789_$#"+extra, c) < 0 {
			break
		}
	}
	return end
}
