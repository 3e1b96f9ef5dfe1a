package trace

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/gonode/gonode/jsbind"
)

// textSink writes a line for each step as it begins, so that the program's own
// output falls under the step that printed it.
type textSink struct {
	out            io.Writer
	color, browser bool

	heading, lane string
	// last is the latest step shown. A run of silent ticks or microtasks like it is
	// counted in repeats, and the newest of them is held.
	last, held *step
	repeats    int
	failure    error
}

// The terminal styles, as parameters of the "select graphic rendition" sequence.
const (
	bold = "1"
	dim  = "2"
)

func laneStyle(lane string) string {
	switch lane {
	case "timers", "render":
		return "33"
	case "poll", "pending", "task":
		return "34"
	case "check", "idle":
		return "32"
	case "close":
		return "31"
	}
	return "39"
}

func (s *textSink) record(e event) {
	switch {
	case e.kind == stepBegan && s.repeatsLast(e.step):
		s.held = e.step
		s.repeats++
	case e.kind == stepBegan:
		s.flushRepeats()
		s.show(e.step)
	case e.kind == printed && s.repeats > 0:
		s.repeats--
		s.flushRepeats()
		s.show(s.held)
		s.last = nil
	case e.kind == printed:
		s.last = nil
	case e.kind == stepEnded && e.ticks+e.microtasks == 0:
		s.flushRepeats()
	}
}

func (s *textSink) repeatsLast(next *step) bool {
	last := s.last
	return last != nil && next.level != jsbind.Callback && next.kind() == last.kind() && ownSite(next) == ownSite(last)
}

// ownSite is a step's site, except for the ticks and microtasks of built-ins.
func ownSite(s *step) *site {
	if s.level != jsbind.Callback && s.cause != nil && s.cause.indirect {
		return nil
	}
	return s.site()
}

func (s *textSink) flushRepeats() {
	if s.repeats > 0 {
		s.write(s.paint(dim, fmt.Sprintf("│ %10s… and %d more", "", s.repeats)))
		s.repeats = 0
	}
}

func (s *textSink) show(next *step) {
	if heading := s.headingFor(next); heading != s.heading {
		s.heading, s.lane = heading, ""
		s.write(s.paint(dim, "┌ ") + s.paint(bold, heading))
	}
	lane, kind, style := "", next.kind(), laneStyle(next.lane)
	switch next.level {
	case jsbind.Tick:
		kind, style = "↳ "+kind, "35"
	case jsbind.Microtask:
		kind, style = "↳ "+kind, "36"
	case jsbind.Callback:
		if next.lane != s.lane || s.browser {
			lane, s.lane = next.lane, next.lane
		}
	}

	line := s.paint(dim, "│ ") + s.paint(style, fmt.Sprintf("%-8s%-12s", lane, kind))
	if at := ownSite(next); at != nil {
		line += " " + at.String() + "  " + s.paint(dim, at.code)
	} else if next.level != jsbind.Callback {
		line += " " + s.paint(dim, "(internal)")
	}
	s.write(strings.TrimRight(line, " "))
	s.last = next
}

func (s *textSink) headingFor(next *step) string {
	switch kind := next.kind(); {
	case next.level != jsbind.Callback:
		return s.heading
	case kind == "beforeExit" || kind == "exit":
		return "end"
	case s.browser:
		return "browser loop"
	case next.turn == 0:
		return "start"
	}
	return fmt.Sprint("turn ", next.turn)
}

func (s *textSink) paint(style, text string) string {
	if !s.color {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}

func (s *textSink) write(line string) {
	if s.failure == nil {
		_, s.failure = io.WriteString(s.out, line+"\n")
	}
}

func (s *textSink) close(time.Duration) error {
	s.flushRepeats()
	return s.failure
}
