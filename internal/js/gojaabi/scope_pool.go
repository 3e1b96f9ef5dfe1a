package gojaabi

import "github.com/dop251/goja"

// A function has a scope if it might make a closure, or mentions `arguments`. Most calls make none,
// and the next call can then have the same memory.

// A scopePool has the scopes that nothing refers to, by capacity. Each list is linked through Outer.
type scopePool [largestPooled + 1]struct {
	first *Scope
	count int
}

const (
	largestPooled = 15
	maxPooled     = 64 // Of each capacity.
)

// capacities fill Go's size classes.
var capacities = [largestPooled + 1]uint8{1, 1, 3, 3, 5, 5, 9, 9, 9, 9, 15, 15, 15, 15, 15, 15}

// OpenScope starts a scope of so many variables within the current one.
func (m *Machine) OpenScope(size int) (scope *Scope) {
	if size > largestPooled {
		scope = &Scope{Values: make([]goja.Value, size)}
	} else if spare := &m.scopes[capacities[size]]; spare.first != nil {
		scope = spare.first
		spare.first = scope.Outer
		spare.count--
	} else {
		scope = allocateScope(capacities[size])
	}
	scope.Values, scope.Outer = scope.Values[:size], m.stash
	m.stash = scope
	return scope
}

type inlineScope[Storage any] struct {
	Scope
	storage Storage
}

func allocateScope(capacity uint8) *Scope {
	switch capacity {
	case 1:
		block := new(inlineScope[[1]goja.Value])
		block.Values = block.storage[:]
		return &block.Scope
	case 3:
		block := new(inlineScope[[3]goja.Value])
		block.Values = block.storage[:]
		return &block.Scope
	case 5:
		block := new(inlineScope[[5]goja.Value])
		block.Values = block.storage[:]
		return &block.Scope
	case 9:
		block := new(inlineScope[[9]goja.Value])
		block.Values = block.storage[:]
		return &block.Scope
	}
	block := new(inlineScope[[largestPooled]goja.Value])
	block.Values = block.storage[:]
	return &block.Scope
}

// Capture returns the scope, for something that will keep it. That keeps those around it too.
func (s *Scope) Capture() *Scope {
	for scope := s; scope != nil && !scope.isCaptured; scope = scope.Outer {
		scope.isCaptured = true
	}
	return s
}

// Recycle takes a scope whose code has ended, and reports whether its memory will be used again.
func (m *Machine) Recycle(scope *Scope) bool {
	capacity := cap(scope.Values)
	if scope.isCaptured || scope.names != nil || scope.funcType != 0 || capacity > largestPooled {
		return false
	}
	spare := &m.scopes[capacity]
	if int(capacities[capacity]) != capacity || spare.count == maxPooled {
		return false
	}
	clear(scope.Values[:capacity])
	scope.ExtraArgs, scope.Outer = nil, spare.first
	spare.first = scope
	spare.count++
	return true
}

// RenewScope gives the next turn of a loop variables of its own, if anything has captured the last turn's.
func (m *Machine) RenewScope() {
	if last := m.stash; last.isCaptured {
		m.stash = last.Outer
		next := m.OpenScope(len(last.Values))
		copy(next.Values, last.Values)
		next.names = last.names
	}
}
