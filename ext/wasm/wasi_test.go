package wasm_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/gonode/gonode"
)

// The script makes the system calls itself, for a module that is only a memory.
const systemCalls = `
	const wasi = new (process.getBuiltinModule('wasi').WASI)({ version: 'preview1', preopens: { '/': process.argv[1] } });
	const memory = new WebAssembly.Memory({ initial: 1 });
	wasi.initialize({ exports: { memory } });
	const [calls, bytes, create] = [wasi.wasiImport, Buffer.from(memory.buffer), 1];
	const open = (path, flags = 0) => calls.path_open(3, 1, 64, bytes.write(path, 64), flags, 2n, 0n, 0, 0);
`

const (
	tooManyFiles = 33
	readOnly     = 69
	notCapable   = 76
)

func startWASI(t *testing.T, config gonode.Config, preopen string) *gonode.Runtime {
	t.Helper()
	config.Args = []string{preopen}
	rt, err := gonode.New(config)
	check(t, err)
	t.Cleanup(func() { check(t, rt.Close()) })
	check(t, rt.Eval(t.Context(), systemCalls, nil))
	return rt
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expectNumbers(t *testing.T, rt *gonode.Runtime, script string, want ...int) {
	t.Helper()
	var got []int
	if err := rt.Eval(t.Context(), script, &got); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s = %v, %v; want %v", script, got, err, want)
	}
}

func TestWASIReadsMounts(t *testing.T) {
	config := gonode.Config{Mounts: map[string]fs.FS{"/assets": fstest.MapFS{"pages/a.txt": {Data: []byte("A")}}}}
	rt := startWASI(t, config, "/assets")
	expectNumbers(t, rt, `[open('pages/a.txt'), bytes.writeUInt32LE(32, 16), bytes.writeUInt32LE(1, 20), calls.fd_read(4, 16, 1, 0), bytes[32]]`, 0, 20, 24, 0, 'A')
	const dots = 24 + 1 + 24 + 2
	expectNumbers(t, rt, `[open('pages'), calls.fd_readdir(5, 128, 512, 0n, 0), bytes[0]]`, 0, 0, dots+24+len("a.txt"))
	expectNumbers(t, rt, `[open('new.txt', create)]`, readOnly)
}

func TestWASIFilesCountTowardsTheLimit(t *testing.T) {
	dir := t.TempDir()
	config := gonode.Config{Permissions: gonode.Permissions{Read: []string{dir}, Write: []string{dir}}, Limits: gonode.Limits{Descriptors: 2}}
	rt := startWASI(t, config, dir)
	expectNumbers(t, rt, `[open('a', create), open('b', create), open('c', create), calls.fd_close(4), open('c', create)]`, 0, 0, tooManyFiles, 0, 0)
}

func TestWASIChangesNothingThatItMayOnlyRead(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, "a"), nil, 0o600))
	rt := startWASI(t, gonode.Config{Permissions: gonode.Permissions{Read: []string{dir}}}, dir)
	expectNumbers(t, rt, `[open('a'), calls.fd_filestat_set_times(4, 0n, 0n, 4), calls.path_unlink_file(3, 64, 1)]`, 0, notCapable, notCapable)
}

func TestWASIIsNotLedOutByASwappedLink(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	name, real, link := filepath.Join(dir, "name"), filepath.Join(dir, "real"), filepath.Join(dir, "link")
	check(t, os.Mkdir(real, 0o700))
	check(t, os.Symlink(outside, link))
	rt := startWASI(t, gonode.Config{Permissions: gonode.Permissions{Read: []string{dir}, Write: []string{dir}}}, dir)

	done := make(chan error, 1)
	go func() {
		done <- rt.Eval(t.Context(), `for (let i = 0; i < 5000; i++) if (open('name/a', create) === 0) calls.fd_close(4)`, nil)
	}()
	for len(done) == 0 {
		for _, each := range []string{real, link} {
			check(t, os.Rename(each, name))
			check(t, os.Rename(name, each))
		}
	}
	check(t, <-done)
	if entries, err := os.ReadDir(outside); err != nil || len(entries) > 0 {
		t.Errorf("outside has %v, %v", entries, err)
	}
	expectNumbers(t, rt, `[open('link/a', create), calls.path_symlink(64, 4, 3, 128, bytes.write('new', 128))]`, notCapable, notCapable)
}
