package trace

import (
	_ "embed"
	"encoding/json"
	"io"
	"strings"
	"time"

	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed page/page.html
	pageMarkup string
	//go:embed page/page.css
	pageStyle string
	//go:embed page/model.js
	pageModel string
	//go:embed page/timeline.js
	pageTimeline string
	//go:embed page/stepper.js
	pageStepper string
)

// A page is for reading step by step, so it holds only the start of a long run.
const (
	maxMoments     = 20_000
	maxOutputText  = 1000
	maxSourceBytes = 8 << 20
)

// pageSink gathers a recording, and writes it into a page when the run is over.
type pageSink struct {
	out         io.Writer
	recording   recording
	sites       map[*site]int
	files       map[string]int
	sourceBytes int
	pool        tracks
	open        bool // the last step has not ended
	// left holds the causes that have left their queues since the last moment.
	left []uint64
}

// A recording is what the page's script reads. Indexes are -1 for none, and times
// are in microseconds.
type recording struct {
	Browser   bool         `json:"browser"`
	Truncated bool         `json:"truncated"`
	Files     []pageFile   `json:"files"`
	Sites     []pageSite   `json:"sites"`
	Steps     []pageStep   `json:"steps"`
	Moments   []pageMoment `json:"moments"`
	Work      []pageWork   `json:"work"`
}

type pageFile struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

type pageSite struct {
	File int    `json:"file"`
	Line int    `json:"line"`
	Code string `json:"code"`
}

type pageStep struct {
	Kind  string      `json:"kind"`
	Level jsbind.Step `json:"level"`
	Lane  string      `json:"lane"`
	Turn  uint64      `json:"turn"`
	Cause uint64      `json:"cause"`
	Site  int         `json:"site"`
	Start float64     `json:"start"`
	End   float64     `json:"end"`
}

// A pageMoment is one position of the step-through view.
type pageMoment struct {
	Type       string   `json:"type"` // begin, queue, print or end
	Step       int      `json:"step"`
	Site       int      `json:"site"`
	Time       float64  `json:"time"`
	Ticks      int      `json:"ticks"`
	Microtasks int      `json:"microtasks"`
	Cause      uint64   `json:"cause,omitempty"`
	Kind       string   `json:"kind,omitempty"`
	Waits      bool     `json:"waits,omitempty"`
	Left       []uint64 `json:"left,omitempty"`
	Text       string   `json:"text,omitempty"`
	Error      bool     `json:"error,omitempty"`
}

type pageWork struct {
	Name  string  `json:"name"`
	Track int     `json:"track"`
	Start float64 `json:"start"`
	End   float64 `json:"end"`
}

func newPageSink(out io.Writer, browser bool) *pageSink {
	return &pageSink{out: out, recording: recording{Browser: browser}, sites: map[*site]int{}, files: map[string]int{}}
}

func (s *pageSink) record(e event) {
	r := &s.recording
	if len(r.Moments) >= maxMoments || len(r.Work) >= maxMoments {
		r.Truncated = true
		return
	}
	switch e.kind {
	case stepBegan:
		added := pageStep{Kind: e.step.kind(), Level: e.step.level, Lane: e.step.lane, Turn: e.step.turn, Site: s.indexOf(ownSite(e.step))}
		if e.step.cause != nil {
			added.Cause = e.step.cause.id
		}
		added.Start, added.End = microseconds(e.at), microseconds(e.at)
		r.Steps, s.open = append(r.Steps, added), true
		s.add(e, pageMoment{Type: "begin", Site: added.Site})
	case stepEnded:
		r.Steps[len(r.Steps)-1].End, s.open = microseconds(e.at), false
		s.add(e, pageMoment{Type: "end", Site: -1})
	case queued:
		s.add(e, pageMoment{Type: "queue", Site: s.indexOf(e.cause.site), Cause: e.cause.id, Kind: e.cause.kind, Waits: e.waits})
	case unqueued:
		s.left = append(s.left, e.cause.id)
	case printed:
		text := string(e.data[:min(len(e.data), maxOutputText)])
		if len(e.data) > maxOutputText {
			text += "…\n"
		}
		s.add(e, pageMoment{Type: "print", Site: s.indexOf(e.site), Text: text, Error: e.fd == 2})
	case worked:
		track, _ := s.pool.place(e.since, e.at)
		r.Work = append(r.Work, pageWork{e.cause.name(), track, microseconds(e.since), microseconds(e.at)})
	}
}

func (s *pageSink) add(e event, m pageMoment) {
	r := &s.recording
	if len(r.Steps) > 0 {
		m.Step, m.Time, m.Ticks, m.Microtasks = len(r.Steps)-1, microseconds(e.at), e.ticks, e.microtasks
		m.Left, s.left = s.left, nil
		r.Moments = append(r.Moments, m)
	}
}

func (s *pageSink) indexOf(at *site) int {
	if at == nil {
		return -1
	}
	r := &s.recording
	if _, known := s.files[at.file]; !known {
		file := pageFile{Name: at.file}
		if s.sourceBytes+len(at.source) <= maxSourceBytes {
			file.Text = at.source
			s.sourceBytes += len(at.source)
		}
		s.files[at.file], r.Files = len(r.Files), append(r.Files, file)
	}
	if _, known := s.sites[at]; !known {
		s.sites[at], r.Sites = len(r.Sites), append(r.Sites, pageSite{s.files[at.file], at.line, at.code})
	}
	return s.sites[at]
}

func (s *pageSink) close(at time.Duration) error {
	if r := &s.recording; s.open && !r.Truncated {
		r.Steps[len(r.Steps)-1].End = microseconds(at)
	}
	// Marshal escapes "<", so no text in the recording can end its element.
	data, err := json.Marshal(s.recording)
	if err != nil {
		return err
	}
	fill := strings.NewReplacer("/*STYLE*/", pageStyle, "/*RECORDING*/", string(data), "/*SCRIPT*/", pageModel+pageTimeline+pageStepper)
	_, err = fill.WriteString(s.out, pageMarkup)
	return err
}
