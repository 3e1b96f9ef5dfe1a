package gonode

import (
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/gonode/gonode/internal/host/convert"
)

// Declarations returns a TypeScript declaration file for the host's modules. Named Go types are
// in the namespace Host, and those that cross by [Ref] have "Ref" after their names. The samples
// add the types that only the arguments of calls have.
func (rt *Runtime) Declarations(samples ...any) string {
	types := convert.Declarations{Known: map[reflect.Type]string{
		reflect.TypeFor[*Function](): "(...args: any[]) => unknown",
		reflect.TypeFor[*Object]():   "object",
		reflect.TypeFor[AsyncFunc](): "(...args: any[]) => Promise<unknown>",
	}}
	for _, sample := range samples {
		types.Value(sample, false)
	}
	var modules strings.Builder
	for _, name := range slices.Sorted(maps.Keys(rt.modules)) {
		exports, typed := rt.modules[name]().(Exports)
		if !typed {
			fmt.Fprintf(&modules, "\ndeclare module %q;\n", name)
			continue
		}
		fmt.Fprintf(&modules, "\ndeclare module %q {\n", name)
		for _, export := range slices.Sorted(maps.Keys(exports)) {
			value := exports[export]
			async, isAsync := value.(AsyncFunc)
			if isAsync {
				value = async.function
			}
			// The local name lets an export be a reserved word, such as "delete".
			local := "_" + notInIdentifier.Replace(export)
			fmt.Fprintf(&modules, "  const %s: %s;\n", local, types.Value(value, isAsync))
			if local[1:] != export {
				export = fmt.Sprintf("%q", export)
			}
			fmt.Fprintf(&modules, "  export { %s as %s };\n", local, export)
		}
		modules.WriteString("}\n")
	}
	return strings.TrimPrefix(types.Namespace()+modules.String(), "\n")
}

var notInIdentifier = strings.NewReplacer("-", "_", ".", "_", " ", "_", "/", "_", ":", "_")
