package supervisor

import (
	"io/fs"
	"sync"

	"github.com/gonode/gonode/internal/lib/resolve"
)

// A release is what the loops of one start or reload found when they loaded their modules. After
// a failed reload the disk has code that does not work, so a restart loads from this.
type release struct {
	statuses, contents, links sync.Map // of answers, by path
}

type answer[T any] struct {
	value T
	err   error
}

// releaseFiles fills a release from the disk, or reads it first if pinned is set.
type releaseFiles struct {
	disk    resolve.FileSystem
	release *release
	pinned  bool
}

func recall[T any](answers *sync.Map, pinned bool, path string, ask func(string) (T, error)) (T, error) {
	if known, ok := answers.Load(path); ok && pinned {
		return known.(answer[T]).value, known.(answer[T]).err
	}
	value, err := ask(path)
	if !pinned {
		answers.LoadOrStore(path, answer[T]{value, err})
	}
	return value, err
}

func (f releaseFiles) Stat(path string) (fs.FileInfo, error) {
	return recall(&f.release.statuses, f.pinned, path, f.disk.Stat)
}

func (f releaseFiles) ReadFile(path string) ([]byte, error) {
	return recall(&f.release.contents, f.pinned, path, f.disk.ReadFile)
}

func (f releaseFiles) ReadLink(path string) (string, error) {
	return recall(&f.release.links, f.pinned, path, f.disk.ReadLink)
}
