package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

const test262Timeout = time.Minute

var test262Folders = []string{"annexB", "built-ins", "language"}

//go:embed test262_host.cjs
var test262Host []byte

type test262 struct{ checkout, scratch, host string }

func openTest262(checkout, scratch string) (suite, []string, error) {
	tests := os.DirFS(filepath.Join(checkout, "test"))
	var names []string
	for _, folder := range test262Folders {
		err := fs.WalkDir(tests, folder, func(file string, _ fs.DirEntry, err error) error {
			// Node 24 has no Temporal.
			if strings.HasSuffix(file, ".js") && !strings.Contains(file, "_FIXTURE") && !strings.Contains(file, "Temporal") {
				names = append(names, shortName(file))
			}
			return err
		})
		if err != nil {
			return nil, nil, fmt.Errorf("%s is not a checkout of test262: %w", checkout, err)
		}
	}
	s := &test262{checkout, scratch, filepath.Join(scratch, "host.cjs")}
	return s, names, errors.Join(
		os.WriteFile(s.host, test262Host, 0o644),
		// Tests import files named .js as ES modules.
		os.WriteFile(filepath.Join(checkout, "test", "package.json"), []byte(`{"type": "module"}`), 0o644),
	)
}

func (*test262) row(name string) string {
	folder, _, _ := strings.Cut(name, "/")
	return folder
}

func (s *test262) checkVerdicts(ctx context.Context, runtime []string) error {
	probes := []probe{
		{"assert.sameValue(1, 1);", true},
		{"assert.sameValue(1, 2);", false},
		{"/*---\nflags: [async]\n---*/ new Promise(() => {}).then($DONE);", false},
		{"/*---\nnegative:\n  type: SyntaxError\n---*/ throw new TypeError();", false},
	}
	return checkProbes(probes, s.scratch, func(file string) verdict { return s.runFile(ctx, runtime, file) })
}

func (s *test262) run(ctx context.Context, runtime []string, name string) verdict {
	return s.runFile(ctx, runtime, filepath.Join(s.checkout, "test", fileName(name)))
}

func (s *test262) runFile(ctx context.Context, runtime []string, file string) verdict {
	source, err := os.ReadFile(file)
	if err != nil {
		return verdict{output: err.Error()}
	}
	test := parseFrontMatter(string(source))
	args := slices.Concat(runtime[1:], []string{s.host, test.mode(), file})
	for _, include := range test.harness() {
		args = append(args, filepath.Join(s.checkout, "harness", include))
	}

	ctx, cancel := context.WithTimeout(ctx, test262Timeout)
	defer cancel()
	bytes, err := exec.CommandContext(ctx, runtime[0], args...).CombinedOutput()
	output := string(bytes)
	switch {
	case ctx.Err() != nil:
		return verdict{output: "timed out\n" + output}
	case test.throws != "":
		return verdict{strings.Contains(output, "uncaught "+test.throws+":"), "must throw a " + test.throws + "\n" + output}
	case test.has("async"):
		return verdict{err == nil && strings.Contains(output, "Test262:AsyncTestComplete"), "must call $DONE()\n" + output}
	}
	return verdict{err == nil, output}
}

// frontMatter is what a test's opening comment asks of its runner.
type frontMatter struct {
	flags, includes []string
	throws          string
}

// The comment is YAML. Lists are written as [a, b], or with a dash before each item.
var (
	flagsField    = regexp.MustCompile(`(?m)^\s*flags:\s*?(\[[^]]*\]|(\s+- .*)+)`)
	includesField = regexp.MustCompile(`(?m)^\s*includes:\s*?(\[[^]]*\]|(\s+- .*)+)`)
	listItem      = regexp.MustCompile(`\w[\w./-]*`)
	negativeField = regexp.MustCompile(`(?ms)^\s*negative:.*?type:\s*(\w+)`)
)

func parseFrontMatter(source string) frontMatter {
	_, text, _ := strings.Cut(source, "/*---")
	text, _, _ = strings.Cut(text, "---*/")
	// Tests of line terminators use them throughout.
	text = strings.ReplaceAll(text, "\r", "\n")
	field := func(pattern *regexp.Regexp) string {
		if match := pattern.FindStringSubmatch(text); match != nil {
			return match[1]
		}
		return ""
	}
	return frontMatter{
		flags:    listItem.FindAllString(field(flagsField), -1),
		includes: listItem.FindAllString(field(includesField), -1),
		throws:   field(negativeField),
	}
}

func (f frontMatter) has(flag string) bool { return slices.Contains(f.flags, flag) }

func (f frontMatter) mode() string {
	switch {
	case f.has("module"):
		return "module"
	case f.has("onlyStrict"):
		return "strict"
	}
	return "sloppy"
}

func (f frontMatter) harness() []string {
	if f.has("raw") {
		return nil
	}
	files := []string{"assert.js", "sta.js"}
	if f.has("async") {
		files = append(files, "doneprintHandle.js")
	}
	return append(files, f.includes...)
}
