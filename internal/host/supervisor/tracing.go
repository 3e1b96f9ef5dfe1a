package supervisor

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/internal/tools/trace"
	"github.com/gonode/gonode/uv"
)

// requestedTraceLength is how long a loop records, when asked, unless it is asked again.
const requestedTraceLength = 30 * time.Second

// tracing is a member's recording of a trace page.
type tracing struct {
	// recording is the one whose last page has yet to be taken, or nil.
	recording     *trace.Recording
	traceDeadline *uv.Timer
	// attached is the one that has yet to be stopped, or nil. It belongs to the script's goroutine.
	attached *trace.Recording
}

// traceAll answers SIGUSR1.
func (s *supervisor) traceAll() {
	for _, slot := range s.slots {
		switch m := slot.current; {
		case m == nil || m.thread == nil:
		case m.recording != nil && s.TraceFile != "":
			m.save(m.recording.Page(), false)
		case m.recording != nil:
			m.finishRequestedTrace()
		default:
			m.startRequestedTrace()
		}
	}
}

// prepareTracing is for a thread that has not started.
func (m *member) prepareTracing() {
	s, r := m.supervisor, m.thread.Realm
	m.traceDeadline = s.loop.NewTimer(m.finishRequestedTrace)
	if s.TraceFile != "" {
		m.attached = trace.Record(r, s.Name, s.Browser)
		m.recording = m.attached
	}
	r.AtEnd(func() {
		if m.attached != nil {
			page, crashed := m.attached.LastPage(), hasCrashed(r.Halted())
			s.loop.Post(func() { m.saveLast(page, crashed) })
		}
	})
}

func hasCrashed(reason error) bool {
	exit, exited := errors.AsType[*process.Exit](reason)
	return !exited || exit.Code != 0
}

// startRequestedTrace leaves the signal to a script that listens for it.
func (m *member) startRequestedTrace() {
	s, r := m.supervisor, m.thread.Realm
	r.Loop.Post(func() {
		if m.attached != nil || process.Handles(r, "SIGUSR1") {
			return
		}
		recording := trace.Record(r, s.Name, s.Browser)
		m.attached = recording
		s.loop.Post(func() {
			m.recording = recording
			m.traceDeadline.Start(requestedTraceLength, 0)
			s.log("recording loop %d for %v, or until the next SIGUSR1", m.slot.index, requestedTraceLength)
		})
	})
}

func (m *member) finishRequestedTrace() {
	recording := m.recording
	m.saveLast(recording.Page(), false)
	m.thread.Realm.Loop.Post(func() {
		recording.Stop()
		m.attached = nil
	})
}

func (m *member) saveLast(page trace.Page, crashed bool) {
	if m.recording != nil {
		m.recording = nil
		m.traceDeadline.Stop()
		m.save(page, crashed)
	}
}

// save writes a page in the background, after any that was asked for before it.
func (m *member) save(page trace.Page, crashed bool) {
	s, index := m.supervisor, m.slot.index
	path := s.tracePath(index, crashed)
	previous, written := m.slot.writingTrace, make(chan struct{})
	m.slot.writingTrace = written
	go func() {
		defer close(written)
		if previous != nil {
			<-previous
		}
		if err := writePage(page, path); err != nil {
			s.log("cannot write the trace of loop %d: %v", index, err)
		} else {
			s.log("wrote the trace of loop %d to %s", index, path)
		}
	}()
}

func (s *supervisor) awaitTraces() {
	for _, slot := range s.slots {
		if slot.writingTrace != nil {
			<-slot.writingTrace
		}
	}
}

// tracePath keeps the page of a crash apart, so that the next loop's does not replace it.
func (s *supervisor) tracePath(index int, crashed bool) string {
	path := s.TraceFile
	if path == "" {
		path = filepath.Join(s.Dir, fmt.Sprintf("gonode-trace-%s-%d.html", time.Now().Format("20060102-150405"), os.Getpid()))
	}
	extension := filepath.Ext(path)
	path = strings.TrimSuffix(path, extension)
	if s.Loops > 1 {
		path += "." + strconv.Itoa(index)
	}
	if crashed {
		path += ".crash"
	}
	return path + extension
}

// writePage replaces a file only with a whole page. That holds source code, so only its owner may read it.
func writePage(page trace.Page, path string) error {
	file, err := os.CreateTemp(filepath.Dir(path), ".gonode-trace-*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err := errors.Join(page.Write(file), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// checkTraceFile finds a bad directory now, and not when the page is needed.
func (s *supervisor) checkTraceFile() error {
	if s.TraceFile == "" {
		return nil
	}
	if err := unix.Access(filepath.Dir(s.TraceFile), unix.W_OK); err != nil {
		return fmt.Errorf("cannot write a trace in %s: %w", filepath.Dir(s.TraceFile), err)
	}
	return nil
}
