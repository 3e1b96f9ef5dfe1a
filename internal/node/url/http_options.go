package url

import (
	"strings"

	"github.com/gonode/gonode/jsbind"
)

// toHTTPOptions is url.urlToHttpOptions.
func toHTTPOptions(r *jsbind.Realm, v jsbind.Value) *jsbind.Object {
	source, options := r.CheckObject(v, "url"), r.CreateObject(nil)
	for _, key := range source.Keys() {
		jsbind.Define(options, key, jsbind.Get(source, key))
	}
	for _, key := range [...]string{"protocol", "hostname", "hash", "search", "pathname"} {
		jsbind.Define(options, key, jsbind.Get(source, key))
	}
	if hostname := textOf(source, "hostname"); strings.HasPrefix(hostname, "[") {
		jsbind.Define(options, "hostname", r.String(strings.Trim(hostname, "[]")))
	}
	jsbind.Define(options, "path", r.String(textOf(source, "pathname")+textOf(source, "search")))
	jsbind.Define(options, "href", jsbind.Get(source, "href"))
	if port := jsbind.Get(source, "port"); !port.StrictEquals(r.String("")) {
		jsbind.Define(options, "port", port.ToNumber())
	}
	username := textOf(source, "username")
	password := textOf(source, "password")
	if username+password != "" {
		jsbind.Define(options, "auth", r.String(decodeComponent(r, username)+":"+decodeComponent(r, password)))
	}
	return options
}
