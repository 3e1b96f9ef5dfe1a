package v8

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/js/heap"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/fs"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// snapshots is what one realm's snapshots have in common.
type snapshots struct {
	history heap.History
	named   int
}

func snapshotsOf(r *jsbind.Realm) *snapshots {
	return jsbind.Shared(r, func(*snapshots, *jsbind.Realm) {})
}

func takeSnapshot(r *jsbind.Realm) *heap.Snapshot {
	return snapshotsOf(r).history.Take(r.Engine.Machine, []any{r, r.Loop}, r.VM.GlobalObject())
}

// SnapshotChunks is the text of a heap snapshot, which is ASCII. It may pass to another realm.
type SnapshotChunks [][]byte

// Write implements io.Writer.
func (c *SnapshotChunks) Write(chunk []byte) (int, error) {
	*c = append(*c, bytes.Clone(chunk))
	return len(chunk), nil
}

// TakeSnapshot takes one of the realm's heap.
func TakeSnapshot(r *jsbind.Realm) *SnapshotChunks {
	chunks := new(SnapshotChunks)
	_ = takeSnapshot(r).Write(chunks) // They take everything.
	return chunks
}

// Stream returns a Readable of the text.
func (c *SnapshotChunks) Stream(r *jsbind.Realm) jsbind.Value {
	readable := r.Construct(jsbind.Get(r.Require("stream"), "Readable"))
	for _, chunk := range *c {
		r.Invoke(readable, "push", buffer.New(r, chunk))
	}
	r.Invoke(readable, "push", jsbind.Null)
	return readable
}

// CheckSnapshotOptions checks options that make no difference here.
func CheckSnapshotOptions(r *jsbind.Realm, options jsbind.Value) {
	if !jsbind.IsUndefined(options) {
		r.CheckObject(options, "options")
	}
}

func writeHeapSnapshot(r *jsbind.Realm, c jsbind.Call) jsbind.Value {
	CheckSnapshotOptions(r, c.Argument(1))
	var name string
	if jsbind.IsUndefined(c.Argument(0)) {
		name = nextSnapshotName(r)
	} else {
		name = fs.PathText(r, c.Argument(0), "path")
	}
	r.Check(saveSnapshot(r, name))
	return r.String(name)
}

func nextSnapshotName(r *jsbind.Realm) string {
	state := snapshotsOf(r)
	for {
		state.named++
		name := fmt.Sprintf("Heap.%s.%d.%d.%03d.heapsnapshot", time.Now().Format("20060102.150405"), os.Getpid(), threadID(r), state.named)
		// Another loop of the process may have taken it.
		if _, err := r.Host.FilesFor(uv.Writing).Lstat(name); err != nil {
			return name
		}
	}
}

type fileWriter struct{ uv.File }

func (w fileWriter) Write(data []byte) (int, error) { return len(data), w.WriteAll(data) }

// saveSnapshot makes a file that only its owner can read, since a heap holds secrets.
func saveSnapshot(r *jsbind.Realm, name string) error {
	file, err := r.Host.FilesFor(uv.Writing).Open(name, syscall.O_WRONLY|syscall.O_CREAT|syscall.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	return errors.Join(takeSnapshot(r).Write(fileWriter{file}), file.Close())
}

func snapshotOnSignal(r *jsbind.Realm) {
	signal, given := r.Host.Flag("heapsnapshot-signal")
	if !given || !r.Host.IsMainScript() {
		return
	}
	if unix.SignalNum(signal) == 0 {
		panic(r.TypeError("ERR_UNKNOWN_SIGNAL", "Unknown signal: %s", signal))
	}
	events.On(r, process.Object(r), signal, func([]jsbind.Value) {
		if err := saveSnapshot(r, nextSnapshotName(r)); err != nil {
			complain(r, "Failed to write a heap snapshot", err)
		}
	})
}
