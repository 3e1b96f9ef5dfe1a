package trace

import (
	"errors"
	"strconv"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/stack"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/internal/node/process"
)

// An ending is how a recording came to its end.
type ending struct {
	// Kind is exit, crash, signal, stopped or running.
	Kind   string `json:"kind"`
	Code   int    `json:"code"`
	Signal string `json:"signal,omitempty"`
	// Report is what was printed for a crash, or why the script was stopped.
	Report string `json:"report,omitempty"`

	thrownAt *site
}

// ending describes a realm that has halted.
func (t *Tracer) ending() ending {
	reason := t.realm.Halted()
	exit, exited := errors.AsType[*process.Exit](reason)
	switch {
	case reason == nil:
		return ending{Kind: "stopped"}
	case !exited:
		if interrupt, ok := errors.AsType[*goja.InterruptedError](reason); ok && interrupt.Unwrap() != nil {
			reason = interrupt.Unwrap()
		}
		return ending{Kind: "stopped", Report: reason.Error()}
	case exit.Thrown == nil:
		return ending{Kind: "exit", Code: exit.Code}
	}
	return ending{Kind: "crash", Code: exit.Code, Report: shorten([]byte(exit.Report), maxOutputText), thrownAt: t.throwSite(exit)}
}

func (t *Tracer) throwSite(exit *process.Exit) *site {
	for _, frame := range t.realm.Engine.Stack.Frames(exit.Thrown) {
		if isOwn(frame) {
			return t.siteOf(frame)
		}
	}
	return t.excerptSite(exit.Report)
}

// excerptSite returns the place that a report starts with. That is all that there is for a
// syntax error, or for a thrown value that is no error.
func (t *Tracer) excerptSite(report string) *site {
	heading, rest, _ := strings.Cut(strings.TrimLeft(report, "\n"), "\n")
	code, _, _ := strings.Cut(rest, "\n")
	colon := strings.LastIndex(heading, ":")
	line, err := strconv.Atoi(heading[colon+1:])
	if colon < 0 || err != nil {
		return nil
	}
	file := heading[:colon]
	if !strings.Contains(file, "]") {
		file = strings.TrimPrefix(file, "[") // An error with no stack is printed in brackets.
	}
	found := t.newSite(stack.Position{File: file, Line: line, Column: 1, Text: code}, "")
	if found.source == "" && code != "" {
		// A file that did not compile is not among the engine's sources.
		text, _ := module.FileSystem(t.realm).ReadFile(pathOf(file))
		if source := (&stack.Source{Text: string(text)}); strings.Contains(source.Line(line), code) {
			found.source = source.Text
		}
	}
	return found
}
