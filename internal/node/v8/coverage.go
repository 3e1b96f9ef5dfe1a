package v8

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/internal/lib/coverage"
	"github.com/gonode/gonode/internal/node/module"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

const coverageVariable = "NODE_V8_COVERAGE"

// A coverageWriter saves a realm's coverage as files in a directory.
type coverageWriter struct {
	r         *jsbind.Realm
	recording *coverage.Recording
	// dir is empty while nothing is to be saved.
	dir string
}

// startCoverage records from the start, if the environment or the test runner will want that.
func startCoverage(r *jsbind.Realm) {
	dir := r.Host.Env.Get(coverageVariable)
	if dir == "" && (!r.Host.HasFlag("experimental-test-coverage") || r.Host.HasFlag("test")) {
		return
	}
	writer := jsbind.Shared(r, func(w *coverageWriter, r *jsbind.Realm) {
		w.r, w.recording = r, module.RecordCoverage(r)
	})
	SaveCoverageIn(r, dir)
	r.AtEnd(writer.saveOrComplain)
	process.BeforeRaising(r, writer.saveOrComplain)
}

// SaveCoverageIn changes where a realm that has recorded from its start saves its coverage, and
// where its children will. With an empty name they save none.
func SaveCoverageIn(r *jsbind.Realm, dir string) {
	writer := jsbind.Existing[coverageWriter](r)
	if writer == nil {
		return
	}
	writer.dir = ""
	if dir == "" {
		r.Host.Env.Unset(coverageVariable)
		return
	}
	writer.dir = r.Host.Abs(dir)
	r.Host.Env.Set(coverageVariable, writer.dir)
}

// SavesCoverage reports whether a realm has recorded from its start.
func SavesCoverage(r *jsbind.Realm) bool { return jsbind.Existing[coverageWriter](r) != nil }

// TakeCoverage saves what has run since it was last called, if the realm saves coverage.
func TakeCoverage(r *jsbind.Realm) error {
	if writer := jsbind.Existing[coverageWriter](r); writer != nil {
		return writer.save()
	}
	return nil
}

func stopCoverage(r *jsbind.Realm) {
	if writer := jsbind.Existing[coverageWriter](r); writer != nil {
		writer.dir = ""
		module.StopCoverage(r)
	}
}

func (w *coverageWriter) saveOrComplain() {
	if err := w.save(); err != nil {
		complain(w.r, "Failed to write coverage to "+w.dir, err)
	}
}

func (w *coverageWriter) save() error {
	if w.dir == "" {
		return nil
	}
	if _, err := w.r.Host.FilesFor(uv.Writing).MkdirAll(w.dir, 0o777); err != nil {
		return err
	}
	content, err := json.Marshal(coverage.Report{
		Result:     w.recording.Take(module.ScriptURL),
		Timestamp:  time.Since(w.r.Host.Origin).Seconds(),
		SourceMaps: w.sourceMaps(),
	})
	if err != nil {
		return err
	}

	// Another realm, or the last call, may have taken this millisecond's name.
	for moment := time.Now().UnixMilli(); ; moment++ {
		name := fmt.Sprintf("coverage-%d-%d-%d.json", os.Getpid(), moment, threadID(w.r))
		file, err := w.r.Host.FilesFor(uv.Writing).Open(filepath.Join(w.dir, name), syscall.O_WRONLY|syscall.O_CREAT|syscall.O_EXCL, 0o666)
		if err == nil {
			return errors.Join(file.WriteAll(content), file.Close())
		}
		if !errors.Is(err, syscall.EEXIST) {
			return err
		}
	}
}

func (w *coverageWriter) sourceMaps() map[string]coverage.SourceMap {
	maps := map[string]coverage.SourceMap{}
	for _, script := range w.recording.Scripts() {
		if link, named := module.SourceMapOf(w.r, script.Name, script.Text); named {
			maps[module.ScriptURL(script.Name)] = coverage.NewSourceMap(script.Text, link.Reference, link.Base, link.Content)
		}
	}
	return maps
}

// complain reports the failure of something that no script asked for.
func complain(r *jsbind.Realm, what string, err error) {
	_ = stdio.Write(r, process.Stderr, fmt.Appendf(nil, "%s: %v\n", what, err)) // There is nobody else to tell.
	stdio.Flush(r)
}
