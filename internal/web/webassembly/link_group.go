package webassembly

import (
	"maps"

	"github.com/gonode/gonode/internal/lib/wasmbinary"
	"github.com/gonode/gonode/jsbind"
)

// A linkGroup is the instances, tables and globals between which references can pass. To wazero a
// reference is a number that keeps nothing alive, so the group knows what each stands for,
// and its members are collected together. Groups merge, as disjoint sets.
type linkGroup struct {
	parent *linkGroup // the rest is unused once this is set

	instances []*instance
	tables    []*table
	globals   []*global
	functions map[uint64]*function
	externs   map[uint64]jsbind.Value
	// nextSweep is how many externs, beyond leastSweep, are worth a sweep.
	nextSweep int
}

const leastSweep = 1024

func newLinkGroup() *linkGroup {
	return &linkGroup{functions: map[uint64]*function{}, externs: map[uint64]jsbind.Value{}}
}

func (g *linkGroup) root() *linkGroup {
	for g.parent != nil {
		g = g.parent
	}
	return g
}

func (g *linkGroup) size() int { return len(g.instances) + len(g.tables) + len(g.globals) }

func (g *linkGroup) join(other *linkGroup) {
	larger, smaller := g.root(), other.root()
	if larger == smaller {
		return
	}
	if larger.size() < smaller.size() {
		larger, smaller = smaller, larger
	}
	larger.instances = append(larger.instances, smaller.instances...)
	larger.tables = append(larger.tables, smaller.tables...)
	larger.globals = append(larger.globals, smaller.globals...)
	maps.Copy(larger.functions, smaller.functions)
	maps.Copy(larger.externs, smaller.externs)
	*smaller = linkGroup{parent: larger}
}

// sweep now and then drops the values that no externref stands for any more. No WebAssembly may be
// running: then only tables and globals hold references.
func (g *linkGroup) sweep(m *module) {
	if len(g.externs) < leastSweep+g.nextSweep {
		return
	}
	live, visited := map[uint64]jsbind.Value{}, 0
	keep := func(handle uint64) {
		visited++
		if value := g.externs[handle]; value != nil {
			live[handle] = value
		}
	}
	for _, t := range g.tables {
		if t.Value == wasmbinary.ExternRef {
			for index := range t.length(m) {
				keep(t.get(m, index))
			}
		}
	}
	for _, global := range g.globals {
		if global.Value == wasmbinary.ExternRef {
			keep(global.variable.Get())
		}
	}
	g.externs, g.nextSweep = live, 2*visited
}
