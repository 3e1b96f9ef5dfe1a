package stack

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// Caller returns the innermost running frame that is not part of a built-in. While an
// await is being set up, that is the frame of its function.
func (r *Realm) Caller() (frame goja.StackFrame, found bool) {
	const depth = 24
	own := ownFrames(r.VM.CaptureCallStack(depth, nil))
	if len(own) == 0 {
		return frame, false
	}
	return own[0], true
}

// ownFrames drops the frames of built-ins.
func ownFrames(frames []goja.StackFrame) []goja.StackFrame {
	return slices.DeleteFunc(visibleFrames(frames, len(frames)), func(frame goja.StackFrame) bool {
		return strings.HasPrefix(frame.SrcName(), "node:")
	})
}

var literalAwait = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bawait\s+(null\b|true\b|false\b|[0-9'"])`)
})

// CallerPosition is Position for a frame from Caller. goja has no position for an
// await of a literal, and gives that of the code before it, so the text is searched.
func (r *Realm) CallerPosition(frame goja.StackFrame) Position {
	const maxLines = 20
	at := r.Position(frame)
	source, awaits := r.sources[at.File], literalAwaitsBefore(frame)
	for line := at.Line; source != nil && awaits > 0 && line < at.Line+maxLines; line++ {
		awaits -= len(literalAwait().FindAllStringIndex(source.Line(line), -1))
		if awaits <= 0 {
			return source.position(line, 0)
		}
	}
	return at
}

// literalAwaitsBefore counts the awaits of literals in the unbroken run that a frame
// is executing.
func literalAwaitsBefore(frame goja.StackFrame) (count int) {
	bytecode, pc := gojaabi.PlaceOf(&frame)
	for bytecode != nil && pc >= 1 && pc < bytecode.Len() && bytecode.At(pc).Opcode == gojaabi.Await && bytecode.At(pc-1).Opcode == gojaabi.Constant {
		count++
		if pc < 2 || bytecode.At(pc-2).Opcode != gojaabi.Pop {
			break
		}
		pc -= 3
	}
	return count
}

// SourceText returns the text of a file that has run, or "".
func (r *Realm) SourceText(name string) string {
	if source := r.sources[name]; source != nil {
		return source.Text
	}
	return ""
}

// Callee returns the name, such as "fs.stat", that is being called at p, or "".
func (p Position) Callee() string { return strings.TrimPrefix(p.callee, ".") }
