package engine

import "strings"

// RegExpNeedsRepair reports whether goja would refuse an expression as it compiles a script.
func RegExpNeedsRepair(_, flags string) bool { return strings.ContainsAny(flags, "dv") }

// IsLastMatchProperty reports whether name is RegExp.$1 or one of its kin.
func IsLastMatchProperty(name string) bool { return strings.HasPrefix(name, "$") }
