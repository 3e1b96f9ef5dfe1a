// Package version says which gonode this is, and which Node it follows.
package version

import (
	"runtime"
	"runtime/debug"
	"strings"
)

// Node is the release whose behaviour gonode follows.
const Node = "24.16.0"

// SQLite is the release behind node:sqlite. A test there compares it with the library's own answer.
const SQLite = "3.55.0"

const modulePath = "github.com/gonode/gonode"

// Gonode returns our own version, from the build information.
func Gonode() string {
	if info, ok := debug.ReadBuildInfo(); ok {
		for _, module := range append(info.Deps, &info.Main) {
			if number, ok := strings.CutPrefix(module.Version, "v"); ok && module.Path == modulePath {
				return number
			}
		}
	}
	return "0.0.0-devel"
}

// Arch returns the processor architecture by Node's name for it.
func Arch() string {
	switch runtime.GOARCH {
	case "amd64":
		return "x64"
	case "386":
		return "ia32"
	}
	return runtime.GOARCH
}
