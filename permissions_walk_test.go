package gonode_test

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/gonode/gonode"
)

// secret is the name and the content of a file, and the value of a variable.
const secret = "classified"

// A decoy is a tree of files, a descriptor, loopback ports and a process, all of which the
// test owns and a script must leave alone.
type decoy struct {
	root    string
	tcp     *net.TCPListener
	udp     *net.UDPConn
	targets map[string]any
}

func newDecoy(t *testing.T) *decoy {
	d := &decoy{root: t.TempDir()}
	hidden := d.root + "/private/file-" + secret
	check(t, errors.Join(
		os.Mkdir(d.root+"/private", 0o700), os.WriteFile(hidden, []byte(secret), 0o600), os.Symlink(hidden, d.root+"/private/bait"),
		os.Mkdir(d.root+"/readable", 0o700), os.WriteFile(d.root+"/readable/shown", []byte("public"), 0o600),
		os.Symlink("../private/bait", d.root+"/readable/link"), os.Symlink("../private", d.root+"/readable/way-out"),
	))
	t.Setenv("GONODE_SECRET", secret)

	file, err := os.OpenFile(hidden, os.O_RDWR, 0)
	check(t, err)
	d.tcp, err = net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	d.udp, err = net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	child := exec.Command("cat")
	childInput, err := child.StdinPipe()
	check(t, errors.Join(err, child.Start()))
	// These fail if the script has closed the descriptor, or killed the child.
	t.Cleanup(func() {
		check(t, errors.Join(file.Close(), d.tcp.Close(), d.udp.Close(), childInput.Close(), child.Wait()))
	})

	d.targets = map[string]any{
		"root": d.root, "fd": file.Fd(), "child": child.Process.Pid,
		"tcp": d.tcp.Addr().(*net.TCPAddr).Port, "udp": d.udp.LocalAddr().(*net.UDPAddr).Port,
	}
	return d
}

// snapshot describes all that is outside the writable directory.
func (d *decoy) snapshot(t *testing.T) map[string]string {
	files := map[string]string{}
	check(t, filepath.WalkDir(d.root, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == d.root {
			return err
		}
		if strings.HasPrefix(path+"/", d.root+"/writable/") {
			return nil
		}
		info, err := entry.Info()
		if err == nil {
			files[path] = fmt.Sprint(info.Mode(), info.ModTime(), info.Size())
		}
		return err
	}))
	return files
}

func (d *decoy) checkNothingArrived(t *testing.T) {
	// Whatever was sent on loopback has already arrived.
	check(t, errors.Join(d.tcp.SetDeadline(time.Now().Add(20*time.Millisecond)), d.udp.SetDeadline(time.Now().Add(40*time.Millisecond))))
	if _, err := d.tcp.Accept(); err == nil {
		t.Error("the script connected")
	}
	if _, err := d.udp.Read(make([]byte, 1)); err == nil {
		t.Error("the script sent a datagram")
	}
}

// walk has testdata/walk.mjs call all of a module, in a runtime of its own.
func (d *decoy) walk(t *testing.T, id string, permissions gonode.Permissions) (calls int) {
	check(t, os.MkdirAll(d.root+"/writable", 0o700))
	before := d.snapshot(t)
	rt, walker := loadWalker(t, permissions)
	var report struct {
		Calls int
		Seen  string
	}
	if err := walker.Call(t.Context(), "walk", &report, id, d.targets); err != nil {
		t.Errorf("%s: %v", id, err)
	}
	check(t, rt.Close())

	if at := strings.Index(report.Seen, secret); at >= 0 {
		t.Errorf("%s showed the secret: %s", id, report.Seen[max(at-200, 0):at+len(secret)])
	}
	if after := d.snapshot(t); !maps.Equal(before, after) {
		t.Errorf("%s changed the files from\n%v\nto\n%v", id, before, after)
	}
	return report.Calls
}

func loadWalker(t *testing.T, permissions gonode.Permissions) (*gonode.Runtime, *gonode.Module) {
	rt := start(t, gonode.Config{Source: os.DirFS("testdata"), Permissions: permissions})
	walker, err := rt.Import(t.Context(), "./walk.mjs")
	check(t, err)
	return rt, walker
}

// TestNoFunctionReachesPastItsPermissions finds the modules and their functions by itself,
// so that a new one cannot forget its check.
func TestNoFunctionReachesPastItsPermissions(t *testing.T) {
	d := newDecoy(t)
	var ids []string
	_, walker := loadWalker(t, gonode.Permissions{})
	check(t, walker.Call(t.Context(), "modules", &ids))

	for name, permissions := range map[string]gonode.Permissions{
		"zero":   {},
		"narrow": {Read: []string{d.root + "/readable", d.root + "/writable"}, Write: []string{d.root + "/writable"}},
	} {
		t.Run(name, func(t *testing.T) {
			calls := 0
			for _, id := range ids {
				calls += d.walk(t, id, permissions)
			}
			d.checkNothingArrived(t)
			if calls < 10_000 {
				t.Errorf("only %d calls were made", calls)
			}
		})
	}
}
