package trace

import (
	"cmp"
	"fmt"
	"path/filepath"
	"strings"
	"time"
	"unicode"

	"github.com/gonode/gonode/jsbind"
)

// A sink turns events into one form of trace.
type sink interface {
	record(e event)
	close(at time.Duration) error
}

type eventKind uint8

const (
	stepBegan eventKind = iota
	stepRuns            // only makes sure that stepBegan is sent
	stepEnded
	queued
	unqueued
	printed
	worked
)

type event struct {
	kind eventKind
	at   time.Duration
	// step is the one in progress, if any, and the counts are those of its realm.
	step              *step
	ticks, microtasks int

	cause *cause        // queued, unqueued, worked
	waits bool          // queued: the work is neither a tick nor a microtask
	since time.Duration // worked

	fd   int // printed
	data []byte
	site *site
}

// A step is one run of a callback, tick or microtask.
type step struct {
	level jsbind.Step
	cause *cause // nil if unknown
	turn  uint64
	lane  string
	start time.Duration

	ticks, microtasks int // left in their queues at the start
	announced         bool
}

func (s *step) kind() string {
	switch {
	case s.cause != nil && s.cause.kind != "":
		return s.cause.kind
	case s.level == jsbind.Microtask:
		return "promise"
	case s.lane == "close":
		return "close"
	case s.cause == nil:
		return "callback"
	}
	return "I/O"
}

func (s *step) site() *site {
	if s.cause == nil {
		return nil
	}
	return s.cause.site
}

// A cause is the scheduling of some work.
type cause struct {
	id   uint64
	kind string // empty for I/O
	site *site  // nil if no script led to it
	// indirect means that a built-in scheduled the work, following on from site.
	indirect bool
	at       time.Duration
}

func (c *cause) name() string {
	if c.kind == "" && c.site != nil {
		return cmp.Or(c.site.callee, "I/O")
	}
	return cmp.Or(c.kind, "I/O")
}

func (t *Tracer) newCause(kind string) *cause {
	t.lastID++
	c := &cause{id: t.lastID, kind: kind, site: t.callerSite(), at: t.now()}
	if c.site == nil && t.current != nil {
		c.site, c.indirect = t.current.site(), true
	}
	return c
}

// A site is a place in a script. It is immutable.
type site struct {
	file   string // relative, if it is below the working directory
	line   int
	code   string // a short excerpt of the line, safe for a terminal
	callee string
	source string // the whole file
}

func (s *site) String() string { return fmt.Sprintf("%s:%d", s.file, s.line) }

// maxSites bounds the cache of sites, for a script that keeps compiling code.
const maxSites = 1 << 14

// callerSite returns where the script's own code is running, or nil.
func (t *Tracer) callerSite() *site {
	traces := &t.realm.Engine.Stack
	frame, found := traces.Caller()
	if !found {
		return nil
	}
	if known := t.sites[frame]; known != nil {
		return known
	}
	if len(t.sites) == maxSites {
		clear(t.sites)
		clear(t.sitesByPlace)
	}
	// The engine rewrites hot code, so one place can have several frames.
	at := traces.CallerPosition(frame)
	key := place{at.File, at.Line, at.Column, excerpt(at.Text)}
	if t.sitesByPlace[key] == nil {
		t.sitesByPlace[key] = &site{
			file:   shortPath(t.realm.Host.Dir, at.File),
			line:   at.Line,
			code:   key.code,
			callee: at.Callee(),
			source: traces.SourceText(at.File),
		}
	}
	t.sites[frame] = t.sitesByPlace[key]
	return t.sites[frame]
}

type place struct {
	file         string
	line, column int
	code         string
}

func shortPath(dir, file string) string {
	file = strings.TrimPrefix(file, "file://")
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

// Origin returns the file and line that led to the work, or "".
func (c *cause) Origin() string {
	if c.site == nil {
		return ""
	}
	return c.site.String()
}
