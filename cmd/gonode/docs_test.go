package main

import (
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// TestDocExamples checks the fenced blocks of the README and the docs. One in js,
// mjs, cjs or ts runs in an empty directory and must exit with 0, printing the
// "text output" block that follows it, if one does. If the next block starts with
// "$ gonode OPTIONS FILE", that is how it runs, and it may fail if it prints just
// what is shown. One in go must parse. Any further word
// after the language, as in "js fragment", exempts a block.
func TestDocExamples(t *testing.T) {
	top, _ := filepath.Glob("../../*.md")
	docs, _ := filepath.Glob("../../docs/*.md")
	fence := regexp.MustCompile("(?ms)^```([^\n]*)\n(.*?)^```$")
	for _, page := range append(top, docs...) {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		blocks := fence.FindAllStringSubmatch(string(text), -1)
		for i, block := range blocks {
			language, code := block[1], block[2]
			name := fmt.Sprintf("%s/block%d", filepath.Base(page), i+1)
			switch language {
			case "go":
				if _, err := format.Source([]byte(code)); err != nil {
					t.Errorf("%s: %v", name, err)
				}
			case "js", "mjs", "cjs", "ts":
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					nextKind, next := "", ""
					if i+1 < len(blocks) {
						nextKind, next = blocks[i+1][1], blocks[i+1][2]
					}
					args := []string{"example." + language}
					if typed, shown := strings.CutPrefix(next, "$ gonode "); shown {
						typed, _, _ = strings.Cut(typed, "\n")
						args = strings.Fields(typed)
					}
					cmd := command(t, gonodePath, args...)
					cmd.Dir = project(t, map[string]string{args[len(args)-1]: code})
					got := finish(t, cmd)
					failsAsShown := got.stdout != "" && strings.HasSuffix(next, "\n"+got.stdout)
					if got.code != 0 && !failsAsShown || nextKind == "text output" && got.stdout != next {
						t.Errorf("gonode %q: %+v", args, got)
					}
				})
			}
		}
	}
}
