package gonode_test

import (
	"strings"
	"testing"

	"github.com/gonode/gonode"
)

func TestUnlinkedExtensionsSayHowToLinkThem(t *testing.T) {
	rt, err := gonode.New(gonode.Config{})
	if err != nil {
		t.Fatal(err)
	}
	defer func() { _ = rt.Close() }()
	for script, folder := range map[string]string{
		`new WebAssembly.Memory({ initial: 1 })`:                       "ext/wasm",
		`new (process.getBuiltinModule('wasi').WASI)()`:                "ext/wasm",
		`new (process.getBuiltinModule('node:sqlite').DatabaseSync)()`: "ext/sqlite",
	} {
		err := rt.Eval(t.Context(), script, nil)
		if err == nil || !strings.Contains(err.Error(), `import _ "github.com/gonode/gonode/`+folder+`"`) {
			t.Errorf("%s: got %v, want advice to import %s", script, err, folder)
		}
	}
}
