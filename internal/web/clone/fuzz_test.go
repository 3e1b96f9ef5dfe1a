package clone_test

import (
	"testing"
	"testing/fstest"

	"github.com/gonode/gonode"
)

const deserializer = `
import { deserialize, serialize } from "node:v8";
const cycle = { list: [1, , -2.5, "é🎉"] };
cycle.self = cycle;
const values = [cycle, new Map([[1n << 70n, new Set([null])]]), /a/gi, new Date(0), Object("a"), new ArrayBuffer(2)];
export const seeds = [...values, Buffer.of(1), new Float64Array(1), new RangeError("a", { cause: 1 })].map(serialize);
export function read(data) {
  let value;
  try { value = deserialize(data); } catch { return; }
  deserialize(serialize(value));
}`

// The same reader serves v8.deserialize and IPC with advanced serialization.
func FuzzWhatDeserializesSerializesAgain(f *testing.F) {
	rt, err := gonode.New(gonode.Config{Source: fstest.MapFS{"read.mjs": {Data: []byte(deserializer)}}})
	if err != nil {
		f.Fatal(err)
	}
	defer rt.Close()
	module, err := rt.Import(f.Context(), "./read.mjs")
	if err != nil {
		f.Fatal(err)
	}
	var seeds [][]byte
	if err := module.Get(f.Context(), "seeds", &seeds); err != nil {
		f.Fatal(err)
	}
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if err := module.Call(t.Context(), "read", nil, data); err != nil {
			t.Fatal(err)
		}
	})
}
