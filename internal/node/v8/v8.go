// Package v8 owns the part of node:v8 that needs no V8: its serialization format,
// its coverage, and the size and snapshots of the heap.
package v8

import (
	"maps"
	"strings"
	"unicode"

	"github.com/gonode/gonode/internal/node/asynchooks"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/unsupported"
	"github.com/gonode/gonode/internal/web/clone"
	"github.com/gonode/gonode/jsbind"
)

// Module builds node:v8.
func Module(r *jsbind.Realm) jsbind.Value {
	exports := r.NewObject()
	r.Method(exports, "serialize", 1, func(c jsbind.Call) jsbind.Value {
		return buffer.New(r, clone.Serialize(r, c.Argument(0), clone.Stored))
	})
	r.Method(exports, "deserialize", 1, func(c jsbind.Call) jsbind.Value {
		return clone.Deserialize(r, r.CheckBytes(c.Argument(0), "buffer"), clone.Stored)
	})
	r.Method(exports, "getHeapStatistics", 0, func(jsbind.Call) jsbind.Value { return heapStatistics(r) })
	r.Method(exports, "getHeapSpaceStatistics", 0, func(jsbind.Call) jsbind.Value { return heapSpaceStatistics(r) })
	r.Method(exports, "takeCoverage", 0, func(jsbind.Call) jsbind.Value {
		r.Check(TakeCoverage(r))
		return nil
	})
	r.Method(exports, "stopCoverage", 0, func(jsbind.Call) jsbind.Value {
		stopCoverage(r)
		return nil
	})
	r.Method(exports, "writeHeapSnapshot", 2, func(c jsbind.Call) jsbind.Value { return writeHeapSnapshot(r, c) })
	r.Method(exports, "getHeapSnapshot", 1, func(c jsbind.Call) jsbind.Value {
		CheckSnapshotOptions(r, c.Argument(0))
		return TakeSnapshot(r).Stream(r)
	})
	r.Method(exports, "isStringOneByteRepresentation", 1, func(c jsbind.Call) jsbind.Value {
		isWide := func(character rune) bool { return character > unicode.MaxLatin1 }
		return r.Bool(!strings.ContainsFunc(r.CheckString(c.Argument(0), "content"), isWide))
	})
	r.Method(exports, "setFlagsFromString", 1, func(c jsbind.Call) jsbind.Value {
		setFlags(r, r.CheckString(c.Argument(0), "flags"))
		return nil
	})
	unsupported.Add(r, exports, "v8", `Serializer Deserializer DefaultSerializer DefaultDeserializer GCProfiler
		cachedDataVersionTag getHeapCodeStatistics
		getCppHeapStatistics queryObjects startCpuProfile setHeapSnapshotNearHeapLimit`)

	snapshot := r.NewObject()
	unsupported.Add(r, snapshot, "v8.startupSnapshot", "addSerializeCallback addDeserializeCallback setDeserializeMainFunction")
	r.Method(snapshot, "isBuildingSnapshot", 0, func(jsbind.Call) jsbind.Value { return r.Bool(false) })
	jsbind.Define(exports, "startupSnapshot", snapshot)
	r.Lazy(exports, "promiseHooks", func() jsbind.Value { return asynchooks.PromiseHooks(r) })
	return exports
}

// setFlags knows the one flag that programs set as they run: it gives gc to the contexts made
// afterwards. An embedded script may not have that, since the heap is its host's too.
func setFlags(r *jsbind.Realm, words string) {
	flags := map[string][]string{}
	maps.Copy(flags, r.Host.Flags)
	for word := range strings.FieldsSeq(words) {
		switch name := strings.ReplaceAll(strings.TrimLeft(word, "-"), "_", "-"); {
		case r.Host.Role == jsbind.Embedded:
			panic(r.Unsupported("v8.setFlagsFromString in an embedded runtime"))
		case name == "expose-gc":
			flags[name] = []string{""}
		case name == "no-expose-gc", name == "noexpose-gc":
			delete(flags, "expose-gc")
		default:
			panic(r.Unsupported("The V8 flag " + word))
		}
	}
	r.Host.Flags = flags
}
