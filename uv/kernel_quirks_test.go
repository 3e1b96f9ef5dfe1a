package uv

import (
	"bytes"
	"errors"
	"os"
	"slices"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

// fakeVnodes stands in for EVFILT_VNODE, over a real directory.
type fakeVnodes struct {
	t     *testing.T
	files FS
	watch vnodeWatch
	// subscribed holds descriptors by inode: the kernel knows files, and not their names.
	subscribed map[uint64]File
}

func watchWithFakeVnodes(t *testing.T, files FS) *fakeVnodes {
	k := &fakeVnodes{t: t, files: files, subscribed: map[uint64]File{}}
	k.watch.subscribe = func(file File) error {
		status, err := file.Stat()
		k.subscribed[status.Ino] = file
		return err
	}
	dir, err := files.Open(".", watchOnly, 0)
	check(t, err)
	check(t, k.watch.start(dir))
	t.Cleanup(k.watch.stop)
	return k
}

func (k *fakeVnodes) descriptorOf(name string) File {
	status, err := k.files.Stat(name)
	check(k.t, err)
	file, ok := k.subscribed[status.Ino]
	if !ok {
		k.t.Fatalf("the kernel would not report on %s", name)
	}
	return file
}

func (k *fakeVnodes) expect(events []vnodeEvent, want ...notice) {
	k.t.Helper()
	if got := k.watch.interpret(events); !slices.Equal(got, want) {
		k.t.Errorf("got %v, want %v", got, want)
	}
}

func TestKqueueWatchNamesTheEntriesOfADirectory(t *testing.T) {
	files := FS{Dir: t.TempDir()}
	writeFile(t, files, "old", "")
	kernel := watchWithFakeVnodes(t, files)
	entriesChanged := vnodeEvent{file: kernel.descriptorOf("."), written: true}

	// An edit says nothing to the directory.
	kernel.expect([]vnodeEvent{{file: kernel.descriptorOf("old"), written: true}}, notice{"old", Changed})

	writeFile(t, files, "new", "")
	check(t, files.Mkdir("below", 0o700))
	kernel.expect([]vnodeEvent{entriesChanged}, notice{"below", Renamed}, notice{"new", Renamed})
	kernel.expect([]vnodeEvent{{file: kernel.descriptorOf("new")}}, notice{"new", Changed})

	// Editors save by renaming one file over another.
	replaced := vnodeEvent{file: kernel.descriptorOf("old"), moved: true}
	check(t, files.Rename("new", "old"))
	kernel.expect([]vnodeEvent{replaced, entriesChanged}, notice{"new", Renamed}, notice{"old", Renamed})
	kernel.expect([]vnodeEvent{{file: kernel.descriptorOf("old"), written: true}}, notice{"old", Changed})

	check(t, files.Unlink("old"))
	kernel.expect([]vnodeEvent{entriesChanged}, notice{"old", Renamed})
	if len(kernel.watch.open) != 0 {
		t.Errorf("%v are still open", kernel.watch.open)
	}
}

func TestMacOSSendErrors(t *testing.T) {
	for given, want := range map[syscall.Errno]syscall.Errno{
		syscall.ENOBUFS: syscall.EAGAIN, syscall.EPROTOTYPE: syscall.ECONNRESET, syscall.EPIPE: syscall.EPIPE,
	} {
		if _, got := sendResult(-1, given); got != want {
			t.Errorf("%v became %v, want %v", given, got, want)
		}
	}
}

func TestAnExitIsSeenWherePidfdsAreRefused(t *testing.T) {
	pid, err := startProcess(&ProcessOptions{File: "sh", Args: []string{"sh", "-c", "exit 7"}}, nil)
	check(t, err)
	loop := newLoop(t)
	var status ExitStatus
	child := &Process{handle: handle{loop: loop, kind: ProcessKeeper}, pid: pid, onExit: func(s ExitStatus) { status = s }}
	child.setActive(true)
	child.awaitExit(func(int) (int, error) { return -1, syscall.EPERM })
	loop.Run(RunDefault)
	if status.Code != 7 {
		t.Errorf("got %+v", status)
	}
}

func TestTryWriteNeverBlocksOnABlockingPipe(t *testing.T) {
	for _, write := range []func(File, []byte) (int, error){File.TryWrite, File.writeWhileReady} {
		var ends [2]int
		check(t, unix.Pipe(ends[:]))
		data := bytes.Repeat([]byte("abcdefg"), 1<<20)
		count, err := write(File(ends[1]), data)
		check(t, errors.Join(err, unix.Close(ends[1])))

		arrived, err := File(ends[0]).ReadAll(0, len(data))
		check(t, errors.Join(err, unix.Close(ends[0])))
		if count == 0 || count == len(data) || !bytes.Equal(arrived, data[:count]) {
			t.Errorf("wrote %d bytes, and %d arrived", count, len(arrived))
		}
	}
}

// socketDir is t.TempDir with a short name: a socket's path has at most 104 bytes on macOS,
// where TMPDIR alone takes half of that.
func socketDir(t testing.TB) string {
	dir, err := os.MkdirTemp("", "") //nolint:usetesting
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(dir)) })
	return dir
}
