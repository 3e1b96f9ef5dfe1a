package uv

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"
)

var errOutside = errors.New("outside")

// fence admits what is under root, and runs afterAdmitting before the operation goes on.
type fence struct {
	root           string
	afterAdmitting func()
}

func (f *fence) Refusal(string, Use) error { return errOutside }

func (f *fence) Admits(path string, _ Use) bool {
	if !strings.HasPrefix(path+"/", f.root+"/") {
		return false
	}
	if f.afterAdmitting != nil {
		f.afterAdmitting()
	}
	return true
}

// newGarden makes the directories inside and outside, and returns an FS fenced into the first.
func newGarden(t *testing.T) (FS, *fence) {
	top, err := FS{}.Realpath(t.TempDir())
	check(t, err)
	for _, dir := range []string{"/inside", "/outside"} {
		check(t, errors.Join(os.MkdirAll(top+dir+"/dir/empty", 0o700), os.WriteFile(top+dir+"/dir/file", []byte(dir), 0o600)))
	}
	for name, target := range map[string]string{
		"to-dir": "dir", "to-file": top + "/inside/dir/file", "deep": "dir/empty/", "dangling": "dir/absent", "loop": "loop",
		"out": "../outside/dir", "out-file": "../outside/dir/file",
	} {
		check(t, os.Symlink(target, top+"/inside/"+name))
	}
	gate := &fence{root: top + "/inside"}
	return FS{Dir: gate.root, Gate: gate}, gate
}

// pathOperations return what they learn, if anything.
var pathOperations = map[string]func(f FS, path string) (any, error){
	"read":     func(f FS, path string) (any, error) { content, err := f.ReadFile(path); return string(content), err },
	"stat":     func(f FS, path string) (any, error) { status, err := f.Stat(path); return status.Mode, err },
	"lstat":    func(f FS, path string) (any, error) { status, err := f.Lstat(path); return status.Mode, err },
	"statfs":   func(f FS, path string) (any, error) { status, err := f.StatFS(path); return status.Type, err },
	"readdir":  func(f FS, path string) (any, error) { return f.ReadDir(path) },
	"readlink": func(f FS, path string) (any, error) { return f.Readlink(path) },
	"realpath": func(f FS, path string) (any, error) { return f.Realpath(path) },
	"access":   func(f FS, path string) (any, error) { return nil, f.Access(path, unix.R_OK) },
	"chmod":    func(f FS, path string) (any, error) { return nil, f.Chmod(path, 0o755) },
	"chown":    func(f FS, path string) (any, error) { return nil, f.Chown(path, -1, -1) },
	"utimes":   func(f FS, path string) (any, error) { return nil, f.Utimes(path, Timespec{}, Timespec{}) },
	"mkdir":    func(f FS, path string) (any, error) { return nil, f.Mkdir(path, 0o700) },
	"unlink":   func(f FS, path string) (any, error) { return nil, f.Unlink(path) },
	"rename":   func(f FS, path string) (any, error) { return nil, f.Rename(path, "moved") },
	"copy":     func(f FS, path string) (any, error) { return nil, f.CopyFile(path, "copy", 0) },
}

func outcomeOf(f FS, operation, path string) string {
	result, err := pathOperations[operation](f, path)
	if err != nil {
		return ErrnoName(ErrnoOf(err))
	}
	return strings.ReplaceAll(fmt.Sprint(result), f.Dir, "")
}

func TestAGateResolvesPathsAsTheKernelDoes(t *testing.T) {
	for _, path := range []string{
		"dir/file", "dir//./file", "dir/", "to-dir", "to-dir/file", "to-file", "deep/../file", "../inside/dir/empty",
		"dangling", "loop", "loop/x", "absent", "absent/../dir", "dir/file/x", "",
	} {
		for operation := range pathOperations {
			gated, _ := newGarden(t)
			plain, _ := newGarden(t)
			plain.Gate = nil
			got := outcomeOf(gated, operation, path)
			want := outcomeOf(plain, operation, path)
			if got != want {
				t.Errorf("%s %q: got %s, want %s", operation, path, got, want)
			}
		}
	}
}

func TestAGateRefusesWhatLeadsOut(t *testing.T) {
	files, _ := newGarden(t)
	for _, path := range []string{"../outside/dir/file", "out/file", "out/absent/x", "out/../dir", "out/absent/../../../inside/dir"} {
		for name, operation := range pathOperations {
			if _, err := operation(files, path); !errors.Is(err, errOutside) {
				t.Errorf("%s %q: got %v", name, path, err)
			}
		}
	}
	checkIs(t, files.RemoveAll("out/empty"), errOutside)
	checkIs(t, files.Unlink("out/"), syscall.ENOTDIR)
}

func TestALinkSwappedInAfterTheCheckLeadsNowhere(t *testing.T) {
	for victim, link := range map[string]string{"dir": "out", "dir/file": "out-file"} {
		for name := range pathOperations {
			files, gate := newGarden(t)
			outside := FS{Dir: files.Dir + "/../outside"}
			before, err := outside.Stat("dir/file")
			check(t, err)
			gate.afterAdmitting = func() {
				gate.afterAdmitting = nil
				target, err := FS{Dir: files.Dir}.Realpath(link)
				check(t, errors.Join(err, os.Rename(files.Resolve(victim), files.Resolve("aside")), os.Symlink(target, files.Resolve(victim))))
			}

			got := outcomeOf(files, name, "dir/file")
			after, err := outside.Stat("dir/file")
			copied, _ := files.ReadFile("copy")
			if err != nil || after != before || name == "read" && got == "/outside" || string(copied) == "/outside" {
				t.Errorf("%s reached outside when %s became a link", name, victim)
			}
		}
	}
}

func TestAConfinedSocketStaysInside(t *testing.T) {
	top, err := FS{}.Realpath(socketDir(t))
	check(t, err)
	files, gate, loop := FS{Dir: top}, &fence{root: top + "/in"}, newLoop(t)
	check(t, errors.Join(os.MkdirAll(top+"/in/dir", 0o700), files.Mkdir("out", 0o700), files.Symlink("../out", "in/link")))
	writeFile(t, files, "out/s", "")
	confined := func() *Pipe {
		pipe := loop.NewPipe()
		pipe.Confine(gate)
		return pipe
	}

	checkIs(t, confined().Bind(top+"/in/link/new"), syscall.EACCES)
	server := confined()
	check(t, errors.Join(server.Bind(top+"/in/dir/s"), server.Listen(1, func(conn *Pipe, _ error) { conn.Close(nil) })))
	server.Unref()
	inside, outside := errOutside, error(nil)
	confined().Connect(top+"/in/dir/s", func(err error) { inside = err })
	confined().Connect(top+"/in/link/s", func(err error) { outside = err })
	loop.Run(RunDefault)
	check(t, inside)
	checkIs(t, outside, syscall.EACCES)

	// Close removes the socket's file, by a name that now leads elsewhere.
	check(t, errors.Join(files.Rename("in/dir", "in/aside"), files.Rename("in/link", "in/dir")))
	server.Close(nil)
	check(t, files.Access("out/s", unix.F_OK))
}
