// Package domain owns node:domain, which it builds on async context.
package domain

import (
	_ "embed"

	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed domain.js
	source string
	script = jsbind.NewScript("node:domain", source)
)

// Module builds node:domain.
func Module(r *jsbind.Realm) jsbind.Value { return script.Run(r, nil) }
