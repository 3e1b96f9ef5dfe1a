package wasmbinary

import (
	"slices"
	"strconv"
)

// A prepared module imports its functions from FunctionsModule, each named by its position among the
// imports, and anything else from a module named by that position, under HeldName.
const (
	FunctionsModule = "functions"
	HeldName        = "held"
	// PollName is one more imported function, of type [] -> [i32]. Running code calls it now and
	// then, and it answers with the number of loop iterations and calls until the next time.
	PollName = "poll"
)

// A Module is a description of a module, and a rewritten form of it. It is immutable.
type Module struct {
	Imports []Import
	Exports []Export
	Custom  []CustomSection
	// Types holds the module's own index spaces, imports first.
	Types [kindCount][]Type
	// Start is the start function, if any. Binary leaves the call to its user.
	Start *Item
	// Placements say where instantiation puts the references to functions.
	Placements []Placement

	// Binary is the rewritten module. It exports each table, memory, global and tag, and each
	// function that can be reached from outside, under its [Item.ExportName].
	Binary []byte
}

// An Import is one of the original module's.
type Import struct {
	Module, Name string
	Item
}

// An Export is one of the original module's.
type Export struct {
	Name string
	Item
}

// A CustomSection is one of the original module's.
type CustomSection struct {
	Name string
	Data []byte
}

// A Placement is a run of functions in a table.
type Placement struct {
	// Table and Offset, a global, may lie past the module's own.
	Table, Offset Item
	// Functions has NoFunction for any other element.
	Functions []uint32
}

// MaxTableLength is the limit that the JavaScript API sets.
const MaxTableLength = 10_000_000

// NoFunction is no function's index.
const NoFunction = ^uint32(0)

// A preparer rewrites one module. What it adds comes after the module's own in each index space,
// and it checks every index, so the module's code cannot name what was added.
type preparer struct {
	Module
	out writer

	signatures        []Signature
	importedFunctions uint32
	reachable         map[uint32]bool
	// The engine makes a new reference for each ref.func. So those of exports and of ref.func
	// instructions are made once, in an added table: slots has each one's place in pinned.
	pinned  []uint32
	slots   map[uint32]uint32
	offsets [][]byte // the expression for each placement's Offset
}

// Prepare reads and rewrites a module. The result refers to source.
func Prepare(source []byte) (_ *Module, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case formatError:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	p := &preparer{reachable: map[uint32]bool{}, slots: map[uint32]uint32{}}
	p.readSections(&reader{data: source})
	p.addOwnItems()
	p.addExports()
	module := p.Module
	module.Binary = p.out.encode()
	return &module, nil
}

func (p *preparer) readSections(r *reader) {
	if found := r.data[:min(4, len(r.data))]; string(found) != header[:4] {
		r.fail("expected magic word 00 61 73 6d, found % x", found)
	}
	if found := r.take(len(header))[4:]; string(found) != header[4:] {
		r.fail("expected version 01 00 00 00, found % x", found)
	}
	allowed := sectionOrder[:]
	for r.more() {
		id, section := r.byte(), r.part()
		if id == customSection {
			p.Custom = append(p.Custom, CustomSection{section.name(), slices.Clone(section.rest())})
			continue
		}
		position := slices.Index(allowed, id)
		if position < 0 {
			section.fail("unexpected section %d", id)
		}
		allowed = allowed[position+1:]
		p.readSection(id, section)
		if section.more() {
			section.fail("section was shorter than expected size")
		}
	}
}

func (p *preparer) readSection(id byte, r *reader) {
	switch id {
	case startSection:
		p.Start = &Item{Function, p.index(r, Function)}
		p.reachable[p.Start.Index] = true
		if !p.Types[Function][p.Start.Index].Signature.Equal(Signature{}) {
			r.fail("invalid start function: non-zero parameter or return count")
		}
	case dataCountSection:
		p.out[id].present = true
		p.out[id].count = r.uint()
	case exportSection:
		p.readExports(r)
	default:
		for range r.count() {
			p.readItem(id, r)
		}
	}
}

func (p *preparer) readItem(section byte, r *reader) {
	start := r.offset
	switch section {
	case typeSection:
		if r.byte() != 0x60 {
			r.unsupported("garbage collection")
		}
		p.signatures = append(p.signatures, Signature{r.valueTypes(), r.valueTypes()})
		p.out.add(section, r.since(start))
	case importSection:
		p.readImport(r)
	case globalSection:
		global := p.readType(r, Global)
		p.out.add(section, global.encode(), p.constant(r))
		p.Types[Global] = append(p.Types[Global], global)
	case elementSection:
		p.readElements(r)
	case codeSection:
		p.out.add(section, sized(p.body(r.part())))
	case dataSection:
		p.checkData(r)
		p.out.add(section, r.since(start))
	default:
		kind := Kind(slices.Index(definingSection[:], section))
		p.Types[kind] = append(p.Types[kind], p.readType(r, kind))
		p.out.add(section, r.since(start))
	}
}

func (p *preparer) index(r *reader, kind Kind) uint32 {
	return r.index(kind.String(), len(p.Types[kind]))
}

func (p *preparer) readType(r *reader, kind Kind) Type {
	t := Type{Kind: kind}
	switch kind {
	case Function, Tag:
		if kind == Tag {
			r.byte()
		}
		t.Signature = p.signatures[r.index("type", len(p.signatures))]
	case Table:
		t.Value = r.valueType()
		t.Limits = r.limits()
		if t.Limits.Min > MaxTableLength {
			r.fail("initial table size is larger than implementation limit (%d elements)", MaxTableLength)
		}
	case Memory:
		if len(p.Types[Memory]) > 0 {
			r.unsupported("multiple memories")
		}
		t.Limits = r.limits()
	case Global:
		t.Value = r.valueType()
		t.Mutable = r.index("mutability", 2) == 1
	}
	return t
}

func (p *preparer) readImport(r *reader) {
	module, name, kind := r.name(), r.name(), Kind(r.index("kind", int(kindCount)))
	position, start := strconv.Itoa(len(p.Imports)), r.offset
	p.Imports = append(p.Imports, Import{module, name, Item{kind, uint32(len(p.Types[kind]))}})
	p.Types[kind] = append(p.Types[kind], p.readType(r, kind))
	if kind == Function {
		p.importedFunctions++
		p.out.addImport(FunctionsModule, position, kind, r.since(start))
	} else {
		p.out.addImport(position, HeldName, kind, r.since(start))
	}
}

func (p *preparer) readExports(r *reader) {
	taken := map[string]bool{}
	for range r.count() {
		name, kind := r.name(), Kind(r.index("kind", int(kindCount)))
		if taken[name] {
			r.fail("Duplicate export name '%s'", name)
		}
		taken[name] = true
		item := Item{kind, p.index(r, kind)}
		p.Exports = append(p.Exports, Export{name, item})
		if kind == Function {
			p.pin(item.Index)
		}
	}
}

func (p *preparer) readElements(r *reader) {
	const inactive, explicitTable, expressions = 1, 2, 4
	flags := r.index("element flags", 8)
	out := appendUint(nil, flags)
	placement := Placement{Table: Item{Kind: Table}}
	var offset []byte
	if flags&inactive == 0 {
		if flags&explicitTable != 0 {
			placement.Table.Index = r.uint()
			out = appendUint(out, placement.Table.Index)
		}
		if int(placement.Table.Index) >= len(p.Types[Table]) {
			r.fail("invalid table index: %d", placement.Table.Index)
		}
		offset = p.constant(r)
		out = append(out, offset...)
	}
	if flags&(inactive|explicitTable) != 0 {
		out = append(out, r.valueType())
	}
	placement.Functions = make([]uint32, r.count())
	out = appendUint(out, uint32(len(placement.Functions)))
	for i := range placement.Functions {
		if flags&expressions == 0 {
			placement.Functions[i] = p.index(r, Function)
			out = appendUint(out, p.renumber(placement.Functions[i]))
			continue
		}
		placement.Functions[i] = NoFunction
		if ahead := *r; ahead.byte() == opRefFunc {
			placement.Functions[i] = ahead.uint()
		}
		out = append(out, p.constant(r)...)
	}
	p.out.add(elementSection, out)
	if offset != nil {
		p.place(placement, offset)
	}
}

func (p *preparer) checkData(r *reader) {
	const passive, explicitMemory = 1, 2
	flags := r.index("data flags", 3)
	if flags == explicitMemory {
		p.index(r, Memory)
	}
	if flags != passive {
		p.constant(r)
	}
	r.part()
}

func (p *preparer) place(placement Placement, offset []byte) {
	placement.Offset = Item{Global, p.globalIndex(addedGlobalCount) + uint32(len(p.offsets))}
	p.Placements = append(p.Placements, placement)
	p.offsets = append(p.offsets, offset)
	for _, function := range placement.Functions {
		p.reachable[function] = true
	}
}

// pin returns a function's slot in the added table.
func (p *preparer) pin(function uint32) uint32 {
	slot, pinned := p.slots[function]
	if !pinned {
		slot = uint32(len(p.pinned))
		p.slots[function] = slot
		p.pinned = append(p.pinned, function)
	}
	return slot
}

// renumber makes room for the poll function after the module's own imports.
func (p *preparer) renumber(function uint32) uint32 {
	if function < p.importedFunctions {
		return function
	}
	return function + 1
}

func (p *preparer) pinnedTable() uint32 { return uint32(len(p.Types[Table])) }

func (p *preparer) addOwnItems() {
	zero := []byte{opI32Const, 0, opEnd}
	p.out.add(typeSection, Signature{Results: []ValueType{I32}}.encode())
	p.out.addImport(FunctionsModule, PollName, Function, appendUint(nil, uint32(len(p.signatures))))

	count := uint32(len(p.pinned))
	p.out.add(tableSection, Type{Kind: Table, Value: FuncRef, Limits: Limits{Min: count}}.encode())
	functions := appendUint(nil, count)
	for _, function := range p.pinned {
		functions = appendUint(functions, p.renumber(function))
	}
	p.out.add(elementSection, appendUint([]byte{2}, p.pinnedTable()), zero, []byte{0}, functions)
	p.place(Placement{Table: Item{Table, p.pinnedTable()}, Functions: p.pinned}, zero)

	for global := range addedGlobalCount {
		t := global.valueType()
		p.out.add(globalSection, []byte{t, 1}, constantOf(t, 0), []byte{opEnd})
	}
	for _, offset := range p.offsets {
		p.out.add(globalSection, []byte{I32, 0}, offset)
	}
}

func (p *preparer) addExports() {
	export := func(item Item) { p.out.addExport(item.ExportName(), item) }
	for kind, types := range p.Types {
		for index := range uint32(len(types)) {
			item := Item{Kind(kind), index}
			if item.Kind != Function {
				export(item)
			} else if p.reachable[index] {
				p.out.addExport(item.ExportName(), Item{Function, p.renumber(index)})
			}
		}
	}
	export(Item{Table, p.pinnedTable()})
	for _, placement := range p.Placements {
		export(placement.Offset)
	}
}
