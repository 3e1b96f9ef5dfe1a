package interpreter

import (
	"sync"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// A Template is a script or a function as it was compiled. Runtimes may share one.
type Template struct {
	bytecode     *gojaabi.Bytecode
	originalName func(string) string // May be nil.
	counts       []int64             // Those of the whole script, if it has counters.

	name   unistring.String
	source string
	length int
	kind   gojaabi.Flags // Those of the instruction that makes the function.

	isStrict bool

	// isDynamic says that `with` or a direct eval, here or further out, can hide a global.
	isDynamic bool
	// isWrapper says that the function is all there is to its script, as for a module.
	isWrapper bool

	// The rest is filled in when it first runs, since much code never does.
	prepared     sync.Once
	instructions []gojaabi.Instruction
	children     int
	hasTry       bool
	prologue
}

// NewScript takes a compiled script. originalName, if set, gives the name that a function or
// class of generated code had in the source. Any goroutine may call it.
func NewScript(compiled *goja.Program, originalName func(string) string) *Template {
	return &Template{bytecode: gojaabi.BytecodeOf(compiled), originalName: originalName}
}

// Bytecode returns the code as goja compiled it.
func (t *Template) Bytecode() *gojaabi.Bytecode { return t.bytecode }

// Instruction returns what the interpreter runs at a position.
func (t *Template) Instruction(pc int) gojaabi.Instruction { return t.instructions[pc] }

// IsDynamic reports whether a name that is not declared may yet be something other than a global.
func (t *Template) IsDynamic() bool { return t.isDynamic }

// HasTry reports whether the code catches anything.
func (t *Template) HasTry() bool { return t.hasTry }

func (t *Template) isCoroutine() bool { return t.kind&(gojaabi.Async|gojaabi.Generator) != 0 }

// returningPC is that of the second of the two instructions that follow those that goja compiled.
func (t *Template) returningPC() int { return t.bytecode.Len() + 1 }

func (t *Template) prepare() {
	size := t.bytecode.Len()
	for pc := range size {
		switch t.bytecode.OpcodeAt(pc) {
		case gojaabi.CallEval, gojaabi.EnterWith:
			t.isDynamic = true
		case gojaabi.Try:
			t.hasTry = true
		}
	}
	t.prologue.read(t)

	t.instructions = append(make([]gojaabi.Instruction, 0, size+2), t.bytecode.Instructions()...)
	for pc := range size {
		if replacement := t.replace(pc); replacement != nil {
			t.instructions[pc] = replacement
		}
	}
	t.instructions = append(t.instructions, endOfScript{}, goOnReturning{})
}

func (t *Template) original(name unistring.String) unistring.String {
	if t.originalName == nil {
		return name
	}
	return unistring.NewFromString(t.originalName(name.String()))
}

// A Child is a function within another, or within a script.
type Child struct {
	*Template
	index int
}

func (t *Template) addChild(bytecode *gojaabi.Bytecode, name unistring.String) *Child {
	const wrapperSize = 4

	block := &struct {
		Child
		Template
	}{Template: Template{bytecode: bytecode, name: t.original(name), originalName: t.originalName, counts: t.counts, isDynamic: t.isDynamic}}
	block.Template.isWrapper = t.source == "" && t.bytecode.Len() <= wrapperSize
	block.Child = Child{&block.Template, t.children}
	t.children++
	return &block.Child
}
