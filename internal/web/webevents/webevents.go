// Package webevents owns the events that channels and sockets deliver: MessageEvent,
// CloseEvent and ErrorEvent.
package webevents

import (
	_ "embed"

	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed events.js
	source string
	script = jsbind.NewScript("node:internal/web_events", source)
)

// Module builds the classes.
func Module(r *jsbind.Realm) jsbind.Value { return script.Run(r, nil) }
