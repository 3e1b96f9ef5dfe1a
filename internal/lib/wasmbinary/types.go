// Package wasmbinary reads and writes WebAssembly's binary format, as far as is needed to give an
// engine what the JavaScript API wants of it: modules that can be linked by position, whose function
// references can be told apart, and which can be interrupted. The engine does most of the validation.
package wasmbinary

import (
	"encoding/binary"
	"slices"
	"strconv"
)

// A ValueType is the byte that encodes one.
type ValueType = byte

// The value types.
const (
	I32       ValueType = 0x7f
	I64       ValueType = 0x7e
	F32       ValueType = 0x7d
	F64       ValueType = 0x7c
	V128      ValueType = 0x7b
	FuncRef   ValueType = 0x70
	ExternRef ValueType = 0x6f
	ExnRef    ValueType = 0x69
)

// A Kind is a kind of thing that can be imported and exported.
type Kind byte

// The kinds, as they are encoded.
const (
	Function Kind = iota
	Table
	Memory
	Global
	Tag
	kindCount
)

// String returns the name that the JavaScript API uses.
func (k Kind) String() string {
	return [...]string{"function", "table", "memory", "global", "tag"}[k]
}

// A Signature is the type of a function or tag.
type Signature struct{ Params, Results []ValueType }

// Equal reports whether two signatures are the same.
func (s Signature) Equal(other Signature) bool {
	return slices.Equal(s.Params, other.Params) && slices.Equal(s.Results, other.Results)
}

func (s Signature) encode() []byte {
	return slices.Concat([]byte{0x60}, sized(s.Params), sized(s.Results))
}

// Limits bound the size of a table or memory.
type Limits struct {
	Min, Max       uint32
	HasMax, Shared bool
}

func (l Limits) encode() []byte {
	encoded := appendUint([]byte{flag(l.HasMax) | flag(l.Shared)<<1}, l.Min)
	if l.HasMax {
		return appendUint(encoded, l.Max)
	}
	return encoded
}

// A Type describes a function, table, memory, global or tag.
type Type struct {
	Kind      Kind
	Signature Signature // of a function or tag
	Limits    Limits    // of a table or memory
	Value     ValueType // of a global, or a table's elements
	Mutable   bool      // of a global
}

// encode takes a signature to be the module's first.
func (t Type) encode() []byte {
	switch t.Kind {
	case Table:
		return append([]byte{t.Value}, t.Limits.encode()...)
	case Memory:
		return t.Limits.encode()
	case Global:
		return []byte{t.Value, flag(t.Mutable)}
	case Tag:
		return []byte{0, 0}
	default:
		return []byte{0}
	}
}

// An Item is a position in one of a module's index spaces.
type Item struct {
	Kind  Kind
	Index uint32
}

// ExportName is the name under which a prepared module exports the item.
func (i Item) ExportName() string { return i.Kind.String() + strconv.Itoa(int(i.Index)) }

const header = "\x00asm\x01\x00\x00\x00"

const (
	customSection = iota
	typeSection
	importSection
	functionSection
	tableSection
	memorySection
	globalSection
	exportSection
	startSection
	elementSection
	codeSection
	dataSection
	dataCountSection
	tagSection
	sectionCount
)

var sectionOrder = [...]byte{
	typeSection, importSection, functionSection, tableSection, memorySection, tagSection, globalSection,
	exportSection, startSection, elementSection, dataCountSection, codeSection, dataSection,
}

// definingSection says where the things of each kind are declared.
var definingSection = [kindCount]byte{functionSection, tableSection, memorySection, globalSection, tagSection}

// A writer collects the sections of a module, each a count and its items.
type writer [sectionCount]struct {
	present bool
	count   uint32
	items   []byte
}

func (w *writer) add(section byte, parts ...[]byte) {
	w[section].present = true
	w[section].count++
	for _, part := range parts {
		w[section].items = append(w[section].items, part...)
	}
}

func (w *writer) addImport(module, name string, kind Kind, description []byte) {
	w.add(importSection, sized([]byte(module)), sized([]byte(name)), []byte{byte(kind)}, description)
}

func (w *writer) addExport(name string, item Item) {
	w.add(exportSection, sized([]byte(name)), appendUint([]byte{byte(item.Kind)}, item.Index))
}

func (w *writer) encode() []byte {
	module := []byte(header)
	for _, id := range sectionOrder {
		if section := w[id]; section.present {
			count := appendUint(nil, section.count)
			module = appendUint(append(module, id), uint32(len(count)+len(section.items)))
			module = append(append(module, count...), section.items...)
		}
	}
	return module
}

func appendUint(data []byte, value uint32) []byte { return binary.AppendUvarint(data, uint64(value)) }

func appendInt(data []byte, value int64) []byte {
	for value < -0x40 || value >= 0x40 {
		data = append(data, byte(value)|0x80)
		value >>= 7
	}
	return append(data, byte(value)&0x7f)
}

func sized(data []byte) []byte { return append(appendUint(nil, uint32(len(data))), data...) }

func flag(set bool) byte {
	if set {
		return 1
	}
	return 0
}
