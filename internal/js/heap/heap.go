// Package heap measures the memory of one runtime, keeps it within a budget, and takes snapshots of it.
//
// Go has no accounts for each goroutine, so the size comes from a walk over all that the
// runtime can reach. That is slow, and a [Budget] uses the process's figures to make it rare.
package heap

import (
	"reflect"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/js/gojaabi"
)

// ownedPackages keep their state on the runtime's goroutine, except in structs that have a
// lock. sharedPackages are those among them that join one runtime to another.
var (
	ownedPackages  = []string{"internal/js", "internal/node", "internal/web", "internal/lib/linked", "internal/lib/ring", "jsbind", "uv", "phases"}
	sharedPackages = []string{"internal/js/sharedmemory", "internal/node/worker", "internal/web/clone"}

	rootTypes = []string{"jsbind.Realm", "jsbind.Host", "uv.Loop"}
)

var layouts = gojaabi.Layouts{ReachOf: reachOf}

func reachOf(t reflect.Type) gojaabi.Reach {
	path := strings.TrimPrefix(t.PkgPath(), "github.com/gonode/gonode/")
	holds := func(folder string) bool { return strings.HasPrefix(path+"/", folder+"/") }
	switch {
	case slices.Contains(rootTypes, path+"."+t.Name()):
		return gojaabi.Root
	case !slices.ContainsFunc(ownedPackages, holds), slices.ContainsFunc(sharedPackages, holds):
		return gojaabi.Shared
	}
	for field := range t.Fields() {
		if field.Type.PkgPath() == "sync" {
			return gojaabi.Shared
		}
	}
	return gojaabi.Owned
}

// Size measures the memory of a runtime, and stops once that is more than enough. The roots are pointers
// to its state outside the engine. It is for the runtime's goroutine, and may interrupt a script.
func Size(m *gojaabi.Machine, roots []any, enough int64) int64 { return layouts.Size(m, roots, enough) }
