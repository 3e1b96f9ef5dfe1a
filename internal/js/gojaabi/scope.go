package gojaabi

import (
	"maps"

	"github.com/dop251/goja"
	"github.com/dop251/goja/unistring"
)

// A Scope holds the variables that closures can see. A nil value is one that has not been initialised.
type Scope struct {
	// ExtraArgs is the arguments beyond a function's parameters, if it needs them.
	Values, ExtraArgs []goja.Value

	names    Names
	obj      *goja.Object //nolint:unused // That of a with statement.
	Outer    *Scope
	funcType uint8

	// isCaptured says that something may outlive the code whose scope this is. It is in goja's padding.
	isCaptured bool `abi:"padding"`
}

// Names is the variables of a scope by name. Only those that eval or `with` can reach have any.
type Names map[unistring.String]uint32

// Name lets eval and `with` find the variables of a new scope.
func (s *Scope) Name(layout *ScopeLayout) {
	s.names, s.funcType = layout.Names, layout.function
	if layout.extensible {
		s.names = maps.Clone(layout.Names)
	}
}

// Lookup returns the index of a variable that has a name.
func (s *Scope) Lookup(name unistring.String) (index int, found bool) {
	const attributeBits = 4
	entry, found := s.names[name]
	return int(entry << attributeBits >> attributeBits), found
}

// Scope returns the innermost scope.
func (m *Machine) Scope() *Scope { return m.stash }

// SetScope changes it.
func (m *Machine) SetScope(scope *Scope) { m.stash = scope }

// GlobalScope returns the scope of the let, const and class declarations of scripts.
func (m *Machine) GlobalScope() *Scope { return globalScopeOf(m.r) }

func globalScopeOf(vm *goja.Runtime) *Scope { return fieldOf[Scope](vm, runtimeFields.globalScope) }

// DeclareGlobal is a script's `let`, for any name.
func DeclareGlobal(vm *goja.Runtime, name unistring.String, value goja.Value) {
	globals := globalScopeOf(vm)
	if globals.names == nil {
		globals.names = Names{}
	}
	globals.names[name] = uint32(len(globals.Values))
	globals.Values = append(globals.Values, value)
}

// A PrivateBrand is what a class marks its instances with, or itself, to give them its private members.
type PrivateBrand struct{ NumFields, NumMethods uint32 }

// PrivateElements is the private members that an object has from one brand. A method
// may be the entry of a Descriptor, and a field is nil until it is initialised.
type PrivateElements struct{ Methods, Fields []goja.Value }

// A PrivateScope is the body of a class that has private names.
type PrivateScope struct {
	InstanceType, StaticType *PrivateBrand

	names map[unistring.String]*privateName
	Outer *PrivateScope
}

type privateName struct {
	typ      *PrivateBrand
	name     unistring.String
	idx      uint32
	isMethod bool
}

// Name lets eval find the members of a brand.
func (p *PrivateScope) Name(brand *PrivateBrand, fields, methods []unistring.String) {
	if p.names == nil && len(fields)+len(methods) > 0 {
		p.names = map[unistring.String]*privateName{}
	}
	for i, name := range fields {
		p.names[name] = &privateName{brand, name, uint32(i), false}
	}
	for i, name := range methods {
		p.names[name] = &privateName{brand, name, uint32(i), true}
	}
}

// PrivateScope returns the innermost one, or nil.
func (m *Machine) PrivateScope() *PrivateScope { return m.privEnv }

// SetPrivateScope changes it.
func (m *Machine) SetPrivateScope(scope *PrivateScope) { m.privEnv = scope }
