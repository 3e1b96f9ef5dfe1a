// Package sqlite gives every runtime in the program node:sqlite. Import it for that effect:
//
//	import _ "github.com/gonode/gonode/ext/sqlite"
package sqlite

import (
	"github.com/gonode/gonode/internal/host/platform"
	"github.com/gonode/gonode/internal/node/sqlite"
)

func init() {
	platform.Link("node:sqlite", sqlite.Module)
}
