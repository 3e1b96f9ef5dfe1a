package trace

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/gonode/gonode/jsbind"
)

// chromeSink streams the Trace Event Format, and keeps nothing of past events.
type chromeSink struct {
	out     *bufio.Writer
	encoder *json.Encoder
	arrows  uint64
	// open is the step in progress, and span the last to begin a run of one phase.
	open, span *step
	spanEnd    time.Duration
	pool       tracks
}

// The track of the loop. Those of the pool follow it.
const loopTrack = 1

type chromeEvent struct {
	Name     string     `json:"name"`
	Category string     `json:"cat,omitempty"`
	Type     string     `json:"ph"`
	Time     float64    `json:"ts"`
	Duration float64    `json:"dur,omitempty"`
	Process  int        `json:"pid"`
	Track    int        `json:"tid"`
	ID       uint64     `json:"id,omitempty"`
	Binding  string     `json:"bp,omitempty"`
	Args     chromeArgs `json:"args,omitzero"`
}

type chromeArgs struct {
	Name        string `json:"name,omitempty"`
	Turn        uint64 `json:"turn,omitempty"`
	Function    string `json:"function,omitempty"`
	ScheduledAt string `json:"scheduledAt,omitempty"`
	Code        string `json:"code,omitempty"`
	Text        string `json:"text,omitempty"`
}

func microseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

func newChromeSink(out io.Writer) *chromeSink {
	s := &chromeSink{out: bufio.NewWriter(out)}
	s.encoder = json.NewEncoder(s.out)
	_, _ = s.out.WriteString(`{"displayTimeUnit":"ms","traceEvents":[` + "\n" +
		`{"name":"process_name","ph":"M","ts":0,"pid":1,"tid":1,"args":{"name":"gonode"}}` + "\n")
	s.nameTrack(loopTrack, "event loop")
	return s
}

// write ignores errors, since the buffer keeps the first for close.
func (s *chromeSink) write(e chromeEvent) {
	e.Process = 1
	_ = s.out.WriteByte(',')
	_ = s.encoder.Encode(e)
}

func (s *chromeSink) nameTrack(track int, name string) {
	s.write(chromeEvent{Name: "thread_name", Type: "M", Track: track, Args: chromeArgs{Name: name}})
}

func (s *chromeSink) record(e event) {
	const maxText = 200
	switch e.kind {
	case stepBegan:
		s.begin(e.step)
	case stepEnded:
		s.end(e.at)
	case printed:
		text := shorten(e.data, maxText)
		s.write(chromeEvent{Name: "output", Type: "i", Time: microseconds(e.at), Track: loopTrack, Args: chromeArgs{Text: text}})
	case worked:
		index, added := s.pool.place(e.since, e.at)
		track := loopTrack + 1 + index
		if added {
			s.nameTrack(track, fmt.Sprint("pool ", index+1))
		}
		s.slice(e.cause.name(), "pool", track, e.since, e.at, argsOf(e.cause.site))
		s.arrow(e.cause, track, e.since)
	}
}

func (s *chromeSink) begin(next *step) {
	if s.span == nil || s.span.turn != next.turn || s.span.lane != next.lane {
		s.endSpan()
		s.span = next
	}
	s.open = next
	if next.site() != nil {
		s.arrow(next.cause, loopTrack, next.start)
	}
}

func (s *chromeSink) end(at time.Duration) {
	done := s.open
	if done == nil {
		return
	}
	s.open, s.spanEnd = nil, at
	category := [...]string{jsbind.Callback: "callback", jsbind.Tick: "tick", jsbind.Microtask: "microtask"}[done.level]
	name := done.kind()
	if done.site() != nil {
		name = done.cause.name()
	}
	args := argsOf(done.site())
	if ran := done.function; ran != nil {
		args.Function = fmt.Sprintf("%s (%s)", cmp.Or(ran.function, "<anonymous>"), ran)
	}
	s.slice(name, category, loopTrack, done.start, at, args)
}

// endSpan writes the slice of a phase, just wider than its steps so that they nest.
func (s *chromeSink) endSpan() {
	if first := s.span; first != nil {
		s.slice(first.lane, "phase", loopTrack, first.start-2, s.spanEnd+2, chromeArgs{Turn: first.turn})
	}
}

func argsOf(at *site) chromeArgs {
	if at == nil {
		return chromeArgs{}
	}
	return chromeArgs{ScheduledAt: at.String(), Code: at.code}
}

func (s *chromeSink) slice(name, category string, track int, from, to time.Duration, args chromeArgs) {
	s.write(chromeEvent{
		Name: name, Category: category, Type: "X", Track: track,
		Time: microseconds(from), Duration: microseconds(max(to-from, 1)), Args: args,
	})
}

// arrow joins the slice that scheduled some work to the one that starts at the given time.
func (s *chromeSink) arrow(c *cause, track int, start time.Duration) {
	s.arrows++
	e := chromeEvent{Name: "schedule", Category: "flow", Type: "s", ID: s.arrows, Track: loopTrack, Time: microseconds(c.at)}
	s.write(e)
	e.Type, e.Binding, e.Track, e.Time = "f", "e", track, microseconds(start+1)
	s.write(e)
}

func (s *chromeSink) close(at time.Duration) error {
	s.end(at)
	s.endSpan()
	_, _ = s.out.WriteString("]}\n")
	return s.out.Flush()
}

// tracks holds the end of the latest piece of work on each track of the pool.
type tracks []time.Duration

// place picks the first track on which work would overlap nothing.
func (t *tracks) place(from, to time.Duration) (index int, added bool) {
	index = slices.IndexFunc(*t, func(end time.Duration) bool { return end <= from })
	if index < 0 {
		*t = append(*t, to)
		return len(*t) - 1, true
	}
	(*t)[index] = to
	return index, false
}
