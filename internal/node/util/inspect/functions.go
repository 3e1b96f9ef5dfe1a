package inspect

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/jsbind"
)

func (p *printer) functionHead(o *goja.Object, id identity) string {
	name := jsbind.Get(o, "name")
	kind := "Function"
	switch engineKind := brand.Of(o); {
	case engineKind == brand.Class:
		return p.classHead(o, id)
	case engineKind == brand.AsyncGeneratorFunction:
		kind = "AsyncGeneratorFunction"
	case engineKind == brand.AsyncFunction:
		kind = "AsyncFunction"
	case engineKind == brand.GeneratorFunction:
		kind = "GeneratorFunction"
	}
	head := "[" + kind
	if id.constructor == "" {
		head += " (null prototype)"
	}
	switch {
	case !goja.IsString(name):
		head += ": " + p.value(name, 0) + "]"
	case name.String() == "":
		head += " (anonymous)]"
	default:
		head += ": " + name.String() + "]"
	}
	if id.constructor != kind && id.constructor != "" {
		head += " " + id.constructor
	}
	if id.tag != "" {
		head += " [" + id.tag + "]"
	}
	return head
}

func (p *printer) classHead(o *goja.Object, id identity) string {
	head := "[class (anonymous)"
	if name := jsbind.Get(o, "name"); p.read.HasOwn(o, "name") && name.ToBoolean() {
		head = "[class " + name.String()
	}
	if id.constructor != "Function" && id.constructor != "" {
		head += " [" + id.constructor + "]"
	}
	if id.tag != "" {
		head += " [" + id.tag + "]"
	}
	if id.constructor == "" {
		head += " extends [null prototype]"
	} else if parent := jsbind.Get(o.Prototype(), "name"); parent.ToBoolean() {
		head += " extends " + parent.String()
	}
	return head + "]"
}
