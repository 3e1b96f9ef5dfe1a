package fs_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/gonode/gonode"
	"github.com/gonode/gonode/uv"
)

// run runs source in a runtime that shares this process, and returns its output.
func run(t *testing.T, config gonode.Config, source string) string {
	t.Helper()
	var output strings.Builder
	config.Stdout, config.Permissions = &output, gonode.AllowAll()
	runtime, err := gonode.New(config)
	if err != nil {
		t.Fatal(err)
	}
	if err := runtime.RunSource(t.Context(), "test.js", source); err != nil {
		t.Fatal(err)
	}
	if err := runtime.Close(); err != nil {
		t.Fatal(err)
	}
	return output.String()
}

func TestRelativePathsStartAtTheRuntimesDirectory(t *testing.T) {
	dir := t.TempDir()
	got := run(t, gonode.Config{Dir: dir}, `require('fs').writeFileSync('file', 'here');
		require('child_process').execSync('cat file', { stdio: 'inherit' })`)
	if _, err := os.Stat(filepath.Join(dir, "file")); err != nil || got != "here" {
		t.Errorf("printed %q; %v", got, err)
	}
}

func TestStandardDescriptorsAreTheRuntimesStreams(t *testing.T) {
	for _, source := range []string{
		`const fs = require('fs'); fs.writeSync(1, fs.readFileSync(0)); fs.closeSync(1)`,
		`const fs = require('fs'); fs.createReadStream('', { fd: 0 }).pipe(fs.createWriteStream('', { fd: 1 }))`,
		`process.stdin.pipe(process.stdout)`,
	} {
		if got := run(t, gonode.Config{Stdin: strings.NewReader("input")}, source); got != "input" {
			t.Errorf("%s printed %q", source, got)
		}
	}
}

func TestFilesLeftOpenAreClosedWithTheRuntime(t *testing.T) {
	printed := run(t, gonode.Config{Dir: t.TempDir()}, `const fs = require('fs'); console.log(fs.openSync('a', 'w'));
		fs.promises.open('a').then((handle) => console.log((globalThis.kept = handle).fd))`)
	for number := range strings.FieldsSeq(printed) {
		fd, err := strconv.Atoi(number)
		if err != nil || uv.KindOf(fd) == uv.KindFile {
			t.Errorf("descriptor %s is still open", number)
		}
	}
}
