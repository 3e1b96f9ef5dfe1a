package webassembly

import (
	"fmt"

	"github.com/tetratelabs/wazero/api"

	"github.com/gonode/gonode/internal/lib/wasmbinary"
	"github.com/gonode/gonode/jsbind"
)

// A table is worked on by instructions in its holder, since wazero has no API for one.
type table struct {
	external
	links        *linkGroup
	instructions map[string]api.Function
	operands     [2]uint64
}

func newTable(e external, links *linkGroup) *table {
	t := &table{external: e, links: links, instructions: map[string]api.Function{}}
	links.root().tables = append(links.root().tables, t)
	return t
}

func (t *table) execute(m *module, instruction string, first, second uint64) uint64 {
	if t.instructions[instruction] == nil {
		t.instructions[instruction] = m.holder(&t.external).ExportedFunction(instruction)
	}
	t.operands = [2]uint64{first, second}
	m.checkCall(t.instructions[instruction].CallWithStack(m.ctx, t.operands[:]))
	return t.operands[0]
}

func (t *table) length(m *module) uint32 { return uint32(t.execute(m, "size", 0, 0)) }

func (t *table) get(m *module, index uint32) uint64 { return t.execute(m, "get", uint64(index), 0) }

func (m *module) defineTable() {
	m.tables = newClass[table](m, "Table", m.initTable)
	index := func(t *table, value jsbind.Value, caller string) uint32 {
		index := m.unsigned(value, caller+": Argument 0")
		if length := t.length(m); index >= length {
			panic(m.rangeError(fmt.Sprintf("%s: invalid address %d in table of size %d", caller, index, length)))
		}
		return index
	}
	m.tables.Getter("length", func(t *table) jsbind.Value { return m.Int(int(t.length(m))) })
	m.tables.Method("grow", 1, func(t *table, c jsbind.Call) jsbind.Value {
		count := m.unsigned(c.Argument(0), "WebAssembly.Table.grow(): Argument 0")
		element, before := m.encodeOptional(t.links, t.Value, c.Argument(1)), int(t.length(m))
		if before+int(count) > wasmbinary.MaxTableLength || int32(t.execute(m, "grow", element, uint64(count))) < 0 {
			panic(m.rangeError(fmt.Sprintf("WebAssembly.Table.grow(): failed to grow table by %d", count)))
		}
		return m.Int(before)
	})
	m.tables.Method("set", 1, func(t *table, c jsbind.Call) jsbind.Value {
		position := index(t, c.Argument(0), "WebAssembly.Table.set()")
		t.execute(m, "set", uint64(position), m.encodeOptional(t.links, t.Value, c.Argument(1)))
		return jsbind.Undefined
	})
	m.tables.Method("get", 1, func(t *table, c jsbind.Call) jsbind.Value {
		return m.decode(t.links, t.Value, t.get(m, index(t, c.Argument(0), "WebAssembly.Table.get()")))
	})
}

func (m *module) initTable(this *jsbind.Object, c jsbind.Call) {
	const complaint = "WebAssembly.Table(): Descriptor property 'element' must be a WebAssembly reference type"
	element := m.valueType(jsbind.Get(c.Argument(0), "element"), complaint)
	if !isReference(element) {
		panic(m.typeError(complaint))
	}
	limits := m.limits(c.Argument(0), "WebAssembly.Table()", wasmbinary.MaxTableLength, 1<<32-1)
	length := limits.Min
	limits.Min = 0 // Growing fills it.
	t := newTable(m.define(m.ctx, wasmbinary.Type{Kind: wasmbinary.Table, Value: element, Limits: limits}), newLinkGroup())
	t.execute(m, "grow", m.encodeOptional(t.links, element, c.Argument(1)), uint64(length))
	jsbind.Attach(this, t)
}
