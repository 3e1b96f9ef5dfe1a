package wasmbinary

import (
	"encoding/binary"
	"slices"
)

// Holder returns a module that exports a table, memory, global or tag as [HeldName]. It imports that
// under the name from, or defines it if from is empty. A table's holder also exports the
// instructions get, set, grow and size as functions.
func Holder(t Type, from string) []byte {
	var w writer
	w.add(typeSection, t.Signature.encode())
	switch {
	case from != "":
		w.addImport("owner", from, t.Kind, t.encode())
	case t.Kind == Global:
		w.add(globalSection, t.encode(), constantOf(t.Value, 0), []byte{opEnd})
	default:
		w.add(definingSection[t.Kind], t.encode())
	}
	w.addExport(HeldName, Item{Kind: t.Kind})
	if t.Kind == Table {
		w.addFunction("get", 0, Signature{[]ValueType{I32}, []ValueType{t.Value}}, opTableGet, 0)
		w.addFunction("set", 0, Signature{Params: []ValueType{I32, t.Value}}, opTableSet, 0)
		w.addFunction("grow", 0, Signature{[]ValueType{t.Value, I32}, []ValueType{I32}}, opMiscellaneous, opTableGrow, 0)
		w.addFunction("size", 0, Signature{Results: []ValueType{I32}}, opMiscellaneous, opTableSize, 0)
	}
	return w.encode()
}

// Forwarder returns a module that imports a memory, as [HeldName] from the module "memory", and exports
// functions that call those of the same names in the module "functions". They see it as their caller.
func Forwarder(memory Limits, names []string, signatures []Signature) []byte {
	var w writer
	w.addImport("memory", HeldName, Memory, memory.encode())
	for i, name := range names {
		w.addImport(FunctionsModule, name, Function, appendUint(nil, uint32(i)))
		w.addFunction(name, len(names), signatures[i], appendUint([]byte{opCall}, uint32(i))...)
	}
	return w.encode()
}

// addFunction exports a function that applies an instruction to its parameters.
func (w *writer) addFunction(name string, importedFunctions int, signature Signature, instruction ...byte) {
	w.addExport(name, Item{Function, uint32(importedFunctions) + w[functionSection].count})
	w.add(functionSection, appendUint(nil, w[typeSection].count))
	w.add(typeSection, signature.encode())
	body := []byte{0}
	for i := range signature.Params {
		body = append(body, opLocalGet, byte(i))
	}
	w.add(codeSection, sized(slices.Concat(body, instruction, []byte{opEnd})))
}

// Constant returns a module that exports an immutable global as [HeldName]. A reference can only be null.
func Constant(t ValueType, bits uint64) []byte {
	var w writer
	w.add(globalSection, []byte{t, 0}, constantOf(t, bits), []byte{opEnd})
	w.addExport(HeldName, Item{Kind: Global})
	return w.encode()
}

func constantOf(t ValueType, bits uint64) []byte {
	switch t {
	case I32:
		return appendInt([]byte{opI32Const}, int64(int32(bits)))
	case I64:
		return appendInt([]byte{opI64Const}, int64(bits))
	case F32:
		return binary.LittleEndian.AppendUint32([]byte{opF32Const}, uint32(bits))
	case F64:
		return binary.LittleEndian.AppendUint64([]byte{opF64Const}, bits)
	default:
		return []byte{opRefNull, t}
	}
}
