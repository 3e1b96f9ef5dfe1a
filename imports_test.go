package gonode_test

import (
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// layers lists the project's packages from the bottom up. A package may import
// only from its own entry and from earlier layers.
var layers = [][]string{
	{"internal/lib/linked"},
	{"poller", "phases", "threadpool"},
	{"uv"},
	{"internal/js/engine", "internal/lib/httpparser", "internal/lib/resolve", "internal/lib/version"},
	{"internal/js/encoding"},
	{"jsbind"},
	{"internal"},
	{"internal/node"},
	{"internal/host/convert", "internal/host/supervisor"},
	{"."},
	{"cmd", "examples", "bench"},
}

// placeOf returns the most specific entry that holds a package, and its layer.
func placeOf(dir string) (entry string, layer int) {
	for ; ; dir = filepath.Dir(dir) {
		if i := slices.IndexFunc(layers, func(entries []string) bool { return slices.Contains(entries, dir) }); i >= 0 {
			return dir, i
		}
	}
}

func TestImportsRunOneWay(t *testing.T) {
	err := filepath.WalkDir(".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "node_modules") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		entry, layer := placeOf(filepath.Dir(path))
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if strings.Contains(imported, "goja") && layer <= 2 {
				t.Errorf("%s imports %s, but the loop knows nothing of JavaScript", path, imported)
			}
			if dir, ours := strings.CutPrefix(imported, "github.com/gonode/gonode"); ours {
				if other, above := placeOf(filepath.Clean("." + dir)); other != entry && above >= layer {
					t.Errorf("%s imports %s, which is not below it", path, imported)
				}
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
