package stack

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
)

// EvalName is the name of code that has no file.
const EvalName = "<eval>"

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

	// Code is what was compiled. Functions are in the order that they start in it.
	Code      string
	Functions []Function

	split      sync.Once
	lines      []string
	codeStarts []int
}

// A Position is a place in a script. Lines and columns count from 1, and
// columns count UTF-16 code units.
type Position struct {
	File         string
	Line, Column int

	// Text is the whole line, if the source is known.
	Text string

	// before and rest are Text on each side of the position. callee is the
	// expression being called, if the position is at a call.
	before, rest, callee string
}

// A Function says how a stack trace names one of a source's functions. goja's
// frames know only a function's own name, and not its receiver.
type Function struct {
	// Start and End are offsets in the code, without its wrapper.
	Start, End int32

	// Owner is the class or object that the function is written as a method of.
	Owner, Name string
	Constructor bool
}

// Position returns the place in the original source that a frame is running.
func (r *Realm) Position(frame goja.StackFrame) Position {
	position := r.unmappedPosition(frame)
	if r.MapPosition == nil {
		return position
	}
	if source := r.sources[frame.Position().Filename]; source != nil {
		return r.MapPosition(source, position)
	}
	return position
}

func (r *Realm) unmappedPosition(frame goja.StackFrame) Position {
	at := frame.Position()
	if source := r.sources[at.Filename]; source != nil {
		return source.locateFrame(at.Line, at.Column-1)
	}
	return Position{File: at.Filename, Line: at.Line, Column: at.Column}
}

// atKeyword moves a position back to the nearest keyword on its line, if there is one.
func (p Position) atKeyword(keyword string) Position {
	if start := strings.LastIndex(p.before, keyword); start >= 0 {
		p.Column -= len(utf16.Encode([]rune(p.before[start:])))
		p.before, p.rest = p.Text[:start], p.Text[start:]
	}
	return p
}

// Excerpt shows a position as Node does above an error: the file and line, the
// line's text, and width carets. A very long line is cut down.
func (p Position) Excerpt(width int) string {
	const margin = 500

	units := utf16.Encode([]rune(p.Text))
	column := len(utf16.Encode([]rune(p.before)))
	from, to := max(column-margin, 0), min(column+margin, len(units))
	indent := strings.Map(func(char rune) rune {
		if char == '\t' {
			return char
		}
		return ' '
	}, string(utf16.Decode(units[from:column])))

	carets := strings.Repeat("^", min(width, to-column))
	return fmt.Sprintf("%s:%d\n%s\n%s%s\n", p.File, p.Line, string(utf16.Decode(units[from:to])), indent, carets)
}

// SyntaxErrorAt makes the error for code that does not compile. Its stack starts
// with an excerpt.
func (r *Realm) SyntaxErrorAt(at Position, width int, message string) *goja.Object {
	failure := r.NewError(objects.SyntaxError, "%s", message)
	if at.File != EvalName {
		r.PrependExcerpt(failure, at.Excerpt(width))
	}
	return failure
}

// PrependExcerpt puts an excerpt above an error's stack. Frames then reports
// none for the error, so that no second excerpt is shown.
func (r *Realm) PrependExcerpt(failure *goja.Object, excerpt string) {
	frames := gojaabi.ErrorFrames(failure)
	if stack := objects.Property(failure, "stack"); frames != nil && goja.IsString(stack) {
		settleStack(failure, r.VM.ToValue(excerpt+"\n"+stack.String()))
		*frames = []goja.StackFrame{}
	}
}

// ThrowSite returns where the script's own code made an error, or the `throw`
// just before that place.
func (r *Realm) ThrowSite(thrown goja.Value) (Position, bool) {
	const keyword = "throw "
	for _, frame := range r.Frames(thrown) {
		if at := r.Position(frame); at.Text != "" {
			if before, ok := strings.CutSuffix(at.before, keyword); ok {
				at.before, at.Column = before, at.Column-len(keyword)
			}
			return at, true
		}
	}
	return Position{}, false
}

// Line returns a line of the text without its ending, or "" if there is none.
func (s *Source) Line(number int) string {
	s.split.Do(s.findLines)
	if number < 1 || number > len(s.lines) {
		return ""
	}
	return s.lines[number-1]
}

func (s *Source) findLines() {
	for _, line := range Lines(s.Text) {
		s.lines = append(s.lines, line)
	}
	for start := range Lines(s.Code) {
		s.codeStarts = append(s.codeStarts, start)
	}
	s.codeStarts[0] = -s.Prefix
}

// Lines goes through the offset and text of each line, by the language's four terminators.
func Lines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		start := 0
		for at, char := range text {
			if at < start || char != '\n' && char != '\r' && char != '\u2028' && char != '\u2029' {
				continue
			}
			if !yield(start, text[start:at]) {
				return
			}
			start = at + utf8.RuneLen(char)
			if strings.HasPrefix(text[at:], "\r\n") {
				start++
			}
		}
		yield(start, text[start:])
	}
}

// functionAt returns the innermost function around a position in compiled code.
func (s *Source) functionAt(line, offset int) Function {
	s.split.Do(s.findLines)
	if line >= 1 && line <= len(s.codeStarts) {
		at := int32(s.codeStarts[line-1] + offset)
		for _, function := range slices.Backward(s.Functions) {
			if function.Start <= at && at < function.End {
				return function
			}
		}
	}
	return Function{}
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
	position.before, position.rest = position.Text[:offset], position.Text[offset:]
	for _, char := range position.before {
		position.Column += utf16.RuneLen(char)
	}
	if line == 1 {
		position.Column += s.ColumnOffset
	}
	return position
}

// startOfWord goes back from end over the characters of a name, and over extra.
func startOfWord(text string, end int, extra string) int {
	for end > 0 && (interpreter.IsWordByte(text[end-1]) || strings.IndexByte(extra, text[end-1]) >= 0) {
		end--
	}
	return end
}

// Register lets stack traces show positions in a source that is about to run.
func (r *Realm) Register(source *Source) {
	if source.Name == EvalName {
		return
	}
	if r.sources == nil {
		r.sources = make(map[string]*Source)
	}
	r.sources[source.Name] = source
}
