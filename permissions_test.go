package gonode_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gonode/gonode"
)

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

func TestAttributesNeedPermissionToWrite(t *testing.T) {
	dir := t.TempDir()
	check(t, errors.Join(os.Mkdir(dir+"/out", 0o700), os.WriteFile(dir+"/in", nil, 0o600), os.WriteFile(dir+"/out/own", nil, 0o600)))
	rt := start(t, gonode.Config{Dir: dir, Stdout: os.Stdout, Permissions: gonode.Permissions{Read: []string{"*"}, Write: []string{"out", "copy"}}})
	for attempt, want := range map[string]string{
		"fs.fchmodSync(fs.openSync('in'), 0)":                      "ERR_ACCESS_DENIED",
		"fs.fchownSync(fs.openSync('in'), -1, -1)":                 "ERR_ACCESS_DENIED",
		"fs.futimesSync(fs.openSync('in'), 0, 0)":                  "ERR_ACCESS_DENIED",
		"fs.promises.open('in').then((handle) => handle.chmod(0))": "ERR_ACCESS_DENIED",
		"fs.fchownSync(1, -1, -1)":                                 "ERR_ACCESS_DENIED",
		"fs.mkdtempSync('out')":                                    "ERR_ACCESS_DENIED",
		"fs.fchmodSync(fs.openSync('out/own'), 0o640)":             "allowed",
		"fs.mkdtempDisposableSync('out/').remove()":                "allowed",
		"fs.cpSync('in', 'copy')":                                  "allowed",
	} {
		var got string
		check(t, rt.Eval(t.Context(), "(async (fs) => { await "+attempt+` })(process.getBuiltinModule("fs"))
			.then(() => "allowed", (error) => error.code)`, &got))
		if got != want {
			t.Errorf("%s: got %s, want %s", attempt, got, want)
		}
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
