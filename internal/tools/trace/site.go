package trace

import (
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/stack"
)

// A site is a place in a script. It is immutable.
type site struct {
	file         string // relative, if it is below the working directory
	line, column int
	code         string // a short excerpt of the line, safe for a terminal
	callee       string
	function     string // the one that the place is in, if it has a name
	source       string // the whole file
}

func (s *site) String() string { return fmt.Sprintf("%s:%d", s.file, s.line) }

// maxSites bounds the cache of sites, for a script that keeps compiling code.
const maxSites = 1 << 14

// callerSite returns where the script's own code is running, or nil.
func (t *Tracer) callerSite() *site {
	const depth = 24
	if own := t.ownFrames(depth); len(own) > 0 {
		return t.siteOf(own[0])
	}
	return nil
}

// ownFrames returns the script's own frames among the innermost depth. The next call overwrites them.
func (t *Tracer) ownFrames(depth int) []goja.StackFrame {
	t.frames = t.realm.VM.CaptureCallStack(depth, t.frames[:0])
	return slices.DeleteFunc(t.frames, func(frame goja.StackFrame) bool { return !isOwn(frame) })
}

func isOwn(frame goja.StackFrame) bool {
	return gojaabi.IsScript(&frame) && !strings.HasPrefix(frame.SrcName(), "node:")
}

func (t *Tracer) siteOf(frame goja.StackFrame) *site {
	if known := t.sites[frame]; known != nil {
		return known
	}
	if len(t.sites) == maxSites {
		clear(t.sites)
		clear(t.sitesByPlace)
	}
	// The engine rewrites hot code, so one place can have several frames.
	at := t.realm.Engine.Stack.CallerPosition(frame)
	key := place{at.File, at.Line, at.Column, excerpt(at.Text), gojaabi.FunctionName(&frame)}
	if t.sitesByPlace[key] == nil {
		t.sitesByPlace[key] = t.newSite(at, key.function)
	}
	t.sites[frame] = t.sitesByPlace[key]
	return t.sites[frame]
}

func (t *Tracer) newSite(at stack.Position, function string) *site {
	return &site{
		file:     shortPath(t.startDir, at.File),
		line:     at.Line,
		column:   at.Column,
		code:     excerpt(at.Text),
		callee:   at.Callee(),
		function: printable(function),
		source:   t.realm.Engine.Stack.SourceText(at.File),
	}
}

func isInPackage(file string) bool { return strings.Contains(file, "node_modules/") }

type place struct {
	file           string
	line, column   int
	code, function string
}

// pathOf takes the name of a script, which for an ES module is a URL.
func pathOf(name string) string {
	if address, err := url.Parse(name); err == nil && address.Scheme == "file" {
		return address.Path
	}
	return name
}

func shortPath(dir, file string) string {
	file = pathOf(file)
	if relative, err := filepath.Rel(dir, file); err == nil && filepath.IsLocal(relative) {
		file = relative
	}
	return printable(file)
}

func excerpt(line string) string {
	const width = 60
	line = strings.TrimSpace(line)
	if short := fmt.Sprintf("%.*s", width, line); short != line {
		line = short + "…"
	}
	return printable(line)
}

func printable(text string) string {
	return strings.Map(func(char rune) rune {
		if unicode.IsControl(char) {
			return ' '
		}
		return char
	}, text)
}
