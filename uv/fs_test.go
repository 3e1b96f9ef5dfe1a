package uv

import (
	"io/fs"
	"os"
	"runtime"
	"slices"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

func writeFile(t *testing.T, files FS, path, content string) {
	t.Helper()
	check(t, os.WriteFile(files.Resolve(path), []byte(content), 0o640))
}

func expectContent(t *testing.T, files FS, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(files.Resolve(path)); string(got) != want {
		t.Errorf("%s holds %q (%v), want %q", path, got, err, want)
	}
}

func TestARequestReportsThePathAsGiven(t *testing.T) {
	loop, files := newLoop(t), FS{Dir: t.TempDir()}
	var failure error
	Request(loop, func() (Stat, error) { return files.Stat("missing") }, func(_ Stat, err error) { failure = err })
	loop.Run(RunDefault)

	checkIs(t, failure, fs.ErrNotExist)
	if want := "ENOENT: no such file or directory, stat 'missing'"; failure.Error() != want {
		t.Errorf("got %q, want %q", failure, want)
	}
}

func TestMkdirAllNamesTheFirstNewDirectory(t *testing.T) {
	files := FS{Dir: t.TempDir()}
	for _, step := range [][2]string{{"a/b/", "a"}, {"a/b", ""}, {"a/b/c/d", "a/b/c"}} {
		if first, err := files.MkdirAll(step[0], 0o700); first != step[1] || err != nil {
			t.Errorf("%s: got %q, %v", step[0], first, err)
		}
	}
	writeFile(t, files, "file", "")
	_, err := files.MkdirAll("file", 0o700)
	checkIs(t, err, syscall.EEXIST)
	_, err = files.MkdirAll("file/x/y", 0o700)
	checkIs(t, err, syscall.ENOTDIR)
}

func TestRemoveAllDoesNotFollowLinks(t *testing.T) {
	files := FS{Dir: t.TempDir()}
	check(t, files.Mkdir("kept", 0o700))
	writeFile(t, files, "kept/file", "safe")
	_, err := files.MkdirAll("doomed/inner", 0o700)
	check(t, err)
	check(t, files.Symlink("../../kept", "doomed/inner/link"))
	check(t, files.Symlink("kept", "link"))

	check(t, files.RemoveAll("doomed"))
	check(t, files.RemoveAll("link/"))
	expectContent(t, files, "kept/file", "safe")
	if entries, _ := files.ReadDir("."); !slices.Equal(entries, []Entry{{"kept", fs.ModeDir}}) {
		t.Errorf("left %v", entries)
	}
}

func TestCopyFileOntoItselfLosesNothing(t *testing.T) {
	files := FS{Dir: t.TempDir()}
	writeFile(t, files, "a", "short")
	writeFile(t, files, "b", "much longer")
	check(t, files.Link("a", "alias"))

	check(t, files.CopyFile("a", "alias", 0))
	checkIs(t, files.CopyFile("a", "b", CopyExclusive), syscall.EEXIST)
	expectContent(t, files, "b", "much longer")
	check(t, files.CopyFile("a", "b", CopyClone))
	expectContent(t, files, "b", "short")
}

func TestAFullDiskIsReported(t *testing.T) {
	full, err := FS{}.Open("/dev/full", unix.O_WRONLY, 0)
	if err != nil {
		t.Skip(err)
	}
	checkIs(t, full.WriteAll([]byte("x")), syscall.ENOSPC)
	check(t, full.Close())
}

func TestTwoWatchesOfOneDirectoryAreIndependent(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("kqueue sees a write only to a file that it already knows")
	}
	loop, files := newLoop(t), FS{Dir: t.TempDir()}
	closed, err := loop.Watch(files.Dir, func(string, FSChange) { t.Error("a closed watch ran") })
	check(t, err)

	var log journal
	var kept *FSEvent
	kept, err = loop.Watch(files.Dir, func(name string, change FSChange) {
		log = append(log, name)
		if change == Changed {
			kept.Close(nil)
		}
	})
	check(t, err)
	closed.Close(nil)

	writeFile(t, files, "new", "content")
	loop.Run(RunDefault)
	log.expect(t, "new", "new")
}
