package resolve

import (
	"io/fs"
	"sync"
	"sync/atomic"
)

// A Snapshot is what some runtimes found as they loaded their modules, so that another can load the
// same code after the files have changed. The zero value is empty. Any goroutine may use it.
type Snapshot struct {
	statuses, contents, links sync.Map // of answers, by path
	settled                   atomic.Bool
}

type answer[T any] struct {
	value T
	err   error
}

// Recording returns files, with their first answer for each path noted in s.
func (s *Snapshot) Recording(files FileSystem) FileSystem { return snapshotFiles{files, s, false} }

// Replaying is Recording, but gives the answers that s has in place of asking again.
func (s *Snapshot) Replaying(files FileSystem) FileSystem { return snapshotFiles{files, s, true} }

// Settle stops s from noting failures, of which a script could go on to cause any number.
func (s *Snapshot) Settle() { s.settled.Store(true) }

type snapshotFiles struct {
	files     FileSystem
	snapshot  *Snapshot
	replaying bool
}

func recall[T any](f snapshotFiles, answers *sync.Map, path string, ask func(string) (T, error)) (T, error) {
	if known, ok := answers.Load(path); ok && f.replaying {
		return known.(answer[T]).value, known.(answer[T]).err
	}
	value, err := ask(path)
	if err == nil || !f.snapshot.settled.Load() {
		answers.LoadOrStore(path, answer[T]{value, err})
	}
	return value, err
}

func (f snapshotFiles) Stat(path string) (fs.FileInfo, error) {
	return recall(f, &f.snapshot.statuses, path, f.files.Stat)
}

func (f snapshotFiles) ReadFile(path string) ([]byte, error) {
	return recall(f, &f.snapshot.contents, path, f.files.ReadFile)
}

func (f snapshotFiles) ReadLink(path string) (string, error) {
	return recall(f, &f.snapshot.links, path, f.files.ReadLink)
}
