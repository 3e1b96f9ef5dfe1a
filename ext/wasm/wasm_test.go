package wasm_test

import (
	"errors"
	"testing"

	"github.com/gonode/gonode"
	_ "github.com/gonode/gonode/ext/wasm"
)

// grower is a module with an empty memory, whose start function grows that by 4,096 pages.
const grower = `0,97,115,109,1,0,0,0, 1,4,1,96,0,0, 3,2,1,0, 5,3,1,0,0, 8,1,0, 10,10,1,8,0,65,128,32,64,0,26,11`

func TestMemoriesCountTowardsTheLimit(t *testing.T) {
	for script, want := range map[string]error{
		`new WebAssembly.Memory({ initial: 16 }).grow(16)`:                                 nil,
		`new WebAssembly.Memory({ initial: 4096 })`:                                        gonode.ErrMemory,
		`new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.of(` + grower + `)))`:  gonode.ErrMemory,
		`Array.from({ length: 64 }, () => new WebAssembly.Memory({ initial: 64 })).length`: gonode.ErrMemory,
	} {
		rt, err := gonode.New(gonode.Config{Limits: gonode.Limits{Memory: 32 << 20}})
		if err != nil {
			t.Fatal(err)
		}
		if err := rt.Eval(t.Context(), script, nil); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", script, err, want)
		}
		_ = rt.Close()
	}
}
