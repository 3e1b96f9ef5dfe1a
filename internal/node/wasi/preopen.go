package wasi

import (
	"errors"
	"io/fs"
	"strings"
	"syscall"

	wasmsys "github.com/tetratelabs/wazero/experimental/sys"
	"github.com/tetratelabs/wazero/sys"
	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/uv"
)

// A preopen is a directory that a module is given. It has the files that node:fs would see there.
type preopen struct {
	*system
	files uv.FS
	// runtimeGate is nil if the runtime may do anything.
	runtimeGate uv.Gate
	isOpen      bool
}

func (s *system) preopen(path string) *preopen {
	files := s.Host.Files()
	root, err := files.Realpath(path)
	if _, refused := errors.AsType[*uv.RefusedError](err); refused {
		s.Check(err)
	} else if err != nil {
		code := "UVWASI_" + uv.ErrnoName(uv.ErrnoOf(err))
		panic(s.Error(code, "%s, uvwasi_init", code))
	}
	p := &preopen{system: s, runtimeGate: files.Gate}
	p.files = uv.FS{Dir: root, Mounts: files.Mounts, Gate: p}
	return p
}

// Admits implements [uv.Gate]. A path must stay inside the directory.
func (p *preopen) Admits(path string, use uv.Use) bool {
	root := p.files.Dir
	inside := path == root || strings.HasPrefix(path, uv.JoinPath(root, ""))
	return inside && (p.runtimeGate == nil || p.runtimeGate.Admits(path, use))
}

var errNotCapable = errors.New("capabilities insufficient")

// Refusal implements [uv.Gate].
func (*preopen) Refusal(string, uv.Use) error { return errNotCapable }

var systemFlags = [...]struct {
	given  wasmsys.Oflag
	system int
}{
	{wasmsys.O_RDWR, unix.O_RDWR}, {wasmsys.O_WRONLY, unix.O_WRONLY}, {wasmsys.O_APPEND, unix.O_APPEND},
	{wasmsys.O_CREAT, unix.O_CREAT}, {wasmsys.O_EXCL, unix.O_EXCL}, {wasmsys.O_TRUNC, unix.O_TRUNC},
	{wasmsys.O_DIRECTORY, unix.O_DIRECTORY}, {wasmsys.O_NOFOLLOW, unix.O_NOFOLLOW}, {wasmsys.O_NONBLOCK, unix.O_NONBLOCK},
	{wasmsys.O_SYNC | wasmsys.O_DSYNC | wasmsys.O_RSYNC, unix.O_SYNC},
}

func (p *preopen) OpenFile(path string, given wasmsys.Oflag, _ fs.FileMode) (wasmsys.File, wasmsys.Errno) {
	flags := 0
	for _, flag := range systemFlags {
		if given&flag.given != 0 {
			flags |= flag.system
		}
	}
	opened, err := p.open(path, flags)
	return opened, p.errno(err)
}

func (p *preopen) status(status uv.Stat, err error) (sys.Stat_t, wasmsys.Errno) {
	nanoseconds := func(t uv.Timespec) int64 { return t.Sec*1e9 + t.Nsec }
	return sys.Stat_t{
		Dev: status.Dev, Ino: status.Ino, Mode: status.FileType() | fs.FileMode(status.Mode).Perm(), Nlink: status.Nlink, Size: status.Size,
		Atim: nanoseconds(status.Atime), Mtim: nanoseconds(status.Mtime), Ctim: nanoseconds(status.Ctime),
	}, p.errno(err)
}

func timespec(nanoseconds int64) uv.Timespec {
	if nanoseconds == wasmsys.UTIME_OMIT {
		return uv.Timespec{Nsec: uv.KeepTime}
	}
	return uv.Timespec(unix.NsecToTimespec(nanoseconds))
}

func (p *preopen) Lstat(path string) (sys.Stat_t, wasmsys.Errno) {
	if p.located != nil {
		*p.located = location{p, path}
		return sys.Stat_t{}, wasmsys.ENOSYS
	}
	return p.status(p.files.Lstat(path))
}
func (p *preopen) Stat(path string) (sys.Stat_t, wasmsys.Errno) { return p.status(p.files.Stat(path)) }

func (p *preopen) Readlink(path string) (string, wasmsys.Errno) {
	target, err := p.files.Readlink(path)
	return target, p.errno(err)
}

func (p *preopen) Mkdir(path string, _ fs.FileMode) wasmsys.Errno {
	return p.errno(p.files.Mkdir(path, 0o777))
}

// Chmod is not in preview 1.
func (*preopen) Chmod(string, fs.FileMode) wasmsys.Errno { return wasmsys.ENOSYS }

func (p *preopen) Rename(from, to string) wasmsys.Errno { return p.errno(p.files.Rename(from, to)) }
func (p *preopen) Rmdir(path string) wasmsys.Errno      { return p.errno(p.files.Rmdir(path)) }
func (p *preopen) Unlink(path string) wasmsys.Errno     { return p.errno(p.files.Unlink(path)) }
func (p *preopen) Link(from, to string) wasmsys.Errno   { return p.errno(p.files.Link(from, to)) }

// Symlink has the rule of node:fs, since other programs would follow the link unchecked.
func (p *preopen) Symlink(target, path string) wasmsys.Errno {
	switch {
	case strings.HasPrefix(target, "/"):
		return p.errno(syscall.EPERM)
	case p.runtimeGate != nil && !p.runtimeGate.Admits("/", uv.Reading|uv.Writing):
		return p.errno(errNotCapable)
	}
	return p.errno(p.files.Symlink(target, path))
}

func (p *preopen) Utimens(path string, accessed, modified int64) wasmsys.Errno {
	return p.errno(p.files.Utimes(path, timespec(accessed), timespec(modified)))
}
