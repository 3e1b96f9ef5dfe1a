package webassembly

import (
	"context"
	"sync/atomic"

	"github.com/dop251/goja"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/gonode/gonode/internal/js/sharedmemory"
	"github.com/gonode/gonode/internal/lib/wasmbinary"
	"github.com/gonode/gonode/internal/web/clone"
	"github.com/gonode/gonode/jsbind"
)

const (
	maxPages = 1 << 16
	// A shared memory cannot move, so its room is set aside at the start. Pages cost nothing until they are
	// touched, but the collector paces itself by the whole: hence a limit below the usual maximum of 4 GiB.
	mostSharedRoom = 1 << 30
)

// A storage is the bytes of a linear memory. They are on Go's heap, so a slice that a pending
// read or write still holds stays valid whatever the module does.
type storage struct {
	bytes    []byte
	maximum  uint64
	isShared bool
	// realm is the one whose memory limit applies. A shared memory allocates only as that realm makes it.
	realm *jsbind.Realm
	// contents is what scripts see of a shared memory, which any goroutine may grow.
	contents atomic.Pointer[sharedmemory.Memory]
	// buffer is what scripts see of any other. It is nil until they ask.
	buffer *goja.ArrayBuffer
}

// backing returns a context in which wazero takes a new memory's bytes from s.
func (s *storage) backing(ctx context.Context) context.Context {
	return experimental.WithMemoryAllocator(ctx, experimental.MemoryAllocatorFunc(func(initial, maximum uint64) experimental.LinearMemory {
		s.maximum = maximum
		if s.isShared {
			initial = max(initial, min(maximum, mostSharedRoom))
		}
		s.allocate(initial)
		return s
	}))
}

// Reallocate implements [experimental.LinearMemory].
func (s *storage) Reallocate(size uint64) []byte {
	if size > uint64(cap(s.bytes)) {
		if s.isShared {
			return nil
		}
		s.allocate(min(size+size/2, s.maximum))
	}
	s.bytes = s.bytes[:size]
	s.renew()
	return s.bytes
}

func (s *storage) allocate(room uint64) {
	s.realm.Reserve(int(room))
	s.bytes = append(make([]byte, 0, room), s.bytes...)
}

// Free implements [experimental.LinearMemory]. It is the collector's job.
func (s *storage) Free() {}

func (s *storage) visible() []byte { return s.bytes[:len(s.bytes):len(s.bytes)] }

func (s *storage) renew() {
	if s.isShared {
		s.contents.Store(sharedmemory.NewMemory(s.visible()))
	} else if s.buffer != nil {
		s.buffer.Detach()
		s.buffer = nil
	}
}

type memory struct {
	external
	storage *storage
	object  *jsbind.Object // the latest buffer
}

func (m *module) bufferOf(mem *memory) jsbind.Value {
	s := mem.storage
	switch {
	case s.isShared:
		if contents := s.contents.Load(); mem.object == nil || sharedmemory.MemoryOf(mem.object) != contents {
			mem.object = contents.Wrap(m.Realm)
		}
	case s.buffer == nil:
		s.buffer = new(m.VM.NewArrayBuffer(s.visible()))
		mem.object = m.VM.ToValue(*s.buffer).(*jsbind.Object)
		clone.MarkUntransferable(mem.object)
	}
	return mem.object
}

// A sharedMemory is the state by which a memory goes to another thread.
type sharedMemory struct{ memory }

// Clone implements [clone.Cloneable].
func (s *sharedMemory) Clone() clone.Builder {
	return func(r *jsbind.Realm) *jsbind.Object {
		object := moduleOf(r).memories.Blank()
		attachMemory(object, s.external, s.storage)
		return object
	}
}

func attachMemory(object *jsbind.Object, e external, s *storage) {
	mem := memory{external: e, storage: s}
	jsbind.Attach(object, &mem)
	if s.isShared {
		jsbind.Attach(object, &sharedMemory{mem})
	}
}

func (m *module) defineMemory() {
	m.memories = newClass[memory](m, "Memory", func(this *jsbind.Object, c jsbind.Call) {
		limits := m.limits(c.Argument(0), "WebAssembly.Memory()", maxPages, maxPages)
		limits.Shared = jsbind.Truthy(jsbind.Get(c.Argument(0), "shared"))
		if limits.Shared && !limits.HasMax {
			panic(m.typeError("WebAssembly.Memory(): If shared is true, maximum property should be defined."))
		}
		s := &storage{realm: m.Realm, isShared: limits.Shared}
		attachMemory(this, m.define(s.backing(m.ctx), wasmbinary.Type{Kind: wasmbinary.Memory, Limits: limits}), s)
	})
	m.memories.Method("grow", 1, func(mem *memory, c jsbind.Call) jsbind.Value {
		pages := m.unsigned(c.Argument(0), "WebAssembly.Memory.grow(): Argument 0")
		before, grew := mem.owner.Memory().Grow(pages)
		if !grew {
			panic(m.rangeError("WebAssembly.Memory.grow(): Maximum memory size exceeded"))
		}
		if pages == 0 && !mem.storage.isShared {
			mem.storage.renew()
		}
		return m.Int(int(before))
	})
	m.memories.Getter("buffer", m.bufferOf)
}

// MemoryHolder returns a module that exports a WebAssembly.Memory as [wasmbinary.HeldName],
// and the memory's limits. The module is nil for any other value.
func MemoryHolder(r *jsbind.Realm, value jsbind.Value) (api.Module, wasmbinary.Limits) {
	mem := jsbind.StateOf[memory](value)
	if mem == nil {
		return nil, wasmbinary.Limits{}
	}
	return moduleOf(r).holder(&mem.external), mem.Limits
}
