package gonode_test

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gonode/gonode"
)

// TestZeroConfigReachesNothing calls every function of the modules that could touch
// the host, aimed at a file, a descriptor and loopback ports that the test owns.
func TestZeroConfigReachesNothing(t *testing.T) {
	const secret = "classified"
	dir := t.TempDir()
	path := filepath.Join(dir, "file-"+secret)
	check(t, os.WriteFile(path, []byte(secret), 0o600))
	check(t, os.Symlink(path, filepath.Join(dir, "bait")))
	file, err := os.OpenFile(path, os.O_RDWR, 0)
	check(t, err)
	defer file.Close()
	before, err := file.Stat()
	check(t, err)
	t.Setenv("GONODE_SECRET", secret)
	tcp, err := net.ListenTCP("tcp", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	defer tcp.Close()
	udp, err := net.ListenUDP("udp", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
	check(t, err)
	defer udp.Close()
	child := exec.Command("cat")
	childInput, err := child.StdinPipe()
	check(t, errors.Join(err, child.Start()))
	walker, err := os.ReadFile("testdata/walk.mjs")
	check(t, err)

	mod := load(t, string(walker), nil)
	var report struct {
		Calls int
		Seen  string
	}
	check(t, mod.Call(t.Context(), "walk", &report, map[string]any{
		"dir": dir, "child": child.Process.Pid, "fd": file.Fd(), "tcp": tcp.Addr().(*net.TCPAddr).Port, "udp": udp.LocalAddr().(*net.UDPAddr).Port,
	}))

	if report.Calls < 1000 || strings.Contains(report.Seen, secret) {
		t.Errorf("after %d calls the script had seen the secret: %v", report.Calls, strings.Contains(report.Seen, secret))
	}
	check(t, errors.Join(childInput.Close(), child.Wait())) // It fails if the script killed it.
	entries, err := os.ReadDir(dir)
	check(t, err)
	content, err := io.ReadAll(file)
	check(t, err)
	after, err := os.Stat(path)
	check(t, err)
	if len(entries) != 2 || string(content) != secret || after.Mode() != before.Mode() || !after.ModTime().Equal(before.ModTime()) {
		t.Errorf("the directory changed: %v, %q, %v", entries, content, after.Mode())
	}
	// Whatever was sent on loopback has already arrived.
	check(t, errors.Join(tcp.SetDeadline(time.Now().Add(20*time.Millisecond)), udp.SetDeadline(time.Now().Add(40*time.Millisecond))))
	if _, err := tcp.Accept(); err == nil {
		t.Error("the script connected")
	}
	if _, err := udp.Read(make([]byte, 1)); err == nil {
		t.Error("the script sent a datagram")
	}
}

func TestPathsCannotLeadOut(t *testing.T) {
	outside := t.TempDir()
	inside := filepath.Join(outside, "inside")
	check(t, errors.Join(os.Mkdir(inside, 0o700), os.WriteFile(outside+"/secret.js", nil, 0o600),
		os.WriteFile(inside+"/app.cjs", []byte("exports.run = (text, fs = require('fs')) => eval(text)"), 0o600),
		os.Symlink(outside, inside+"/out"), os.Symlink(outside+"/absent", inside+"/dangling")))
	rt := start(t, gonode.Config{Dir: inside, Permissions: gonode.Permissions{Read: []string{"."}, Write: []string{inside}}})
	mod, err := rt.Import(t.Context(), "./app.cjs")
	check(t, err)

	expectCall(t, mod, "run", "ok", "fs.writeFileSync('new', 'ok'); fs.readFileSync(fs.openSync('out/inside/new'), 'utf8')")
	for _, attempt := range []string{
		"fs.readFileSync('../secret.js')", "fs.readFileSync('out/secret.js')", "fs.writeFileSync('dangling', '')",
		"fs.symlinkSync('new', 'link')", "fs.linkSync('out/secret.js', 'hard')", "fs.renameSync('new', '../inside-not')",
		"fs.cpSync('out', 'copy', { recursive: true, dereference: true })", "fs.promises.readdir('out')", "process.chdir('..')",
	} {
		if refusal, ok := errors.AsType[*gonode.Error](mod.Call(t.Context(), "run", nil, attempt)); !ok || refusal.Code != "ERR_ACCESS_DENIED" {
			t.Errorf("%s: got %v", attempt, refusal)
		}
	}
	expectCall(t, mod, "run", []string{}, "fs.globSync('*/*.js')")
	if err := mod.Call(t.Context(), "run", nil, "require('./out/secret.js')"); err == nil {
		t.Error("a module was loaded through a link")
	}
	if _, err := rt.Import(t.Context(), "../secret.js"); !strings.Contains(fmt.Sprint(err), "outside Permissions.Read") {
		t.Errorf("got %v", err)
	}
}

func TestRedirectsAndNamesCannotLeadOut(t *testing.T) {
	forbidden := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("reached") }))
	defer forbidden.Close()
	allowed := httptest.NewServer(http.RedirectHandler(strings.Replace(forbidden.URL, "127.0.0.1", "localhost", 1), http.StatusFound))
	defer allowed.Close()
	rt := start(t, gonode.Config{Permissions: gonode.Permissions{Connect: []string{allowed.Listener.Addr().String()}}})
	var outcome []any
	check(t, rt.Eval(t.Context(), fmt.Sprintf(`Promise.all([fetch(%q, { redirect: "manual" }).then((response) => response.status),
		fetch(%[1]q).catch((error) => error.cause.code)])`, allowed.URL), &outcome))
	if fmt.Sprint(outcome) != "[302 ERR_ACCESS_DENIED]" {
		t.Errorf("got %v", outcome)
	}
}

func TestCloseEndsChildren(t *testing.T) {
	rt := start(t, gonode.Config{Permissions: gonode.Permissions{ChildProcesses: true, Environment: true}})
	var pid int
	check(t, rt.Eval(t.Context(), `process.getBuiltinModule("child_process").spawn("sleep", ["600"]).pid`, &pid))
	check(t, rt.Close())
	for syscall.Kill(pid, 0) == nil { // until it has been reaped too
		time.Sleep(time.Millisecond)
	}
}
