package engine

import (
	"strconv"

	"github.com/dop251/goja"
)

// A jsonSlot is the place of a value in a parsed document.
type jsonSlot struct {
	holder *goja.Object
	key    string
}

// A jsonSource is a primitive and the text it was written as, which a reviver
// receives as context.source.
type jsonSource struct {
	value goja.Value
	text  string
}

// member parses a value and records its source.
func (p *jsonParser) member(holder *goja.Object, key string) goja.Value {
	p.peek()
	start := p.at
	value := p.value()
	if _, isObject := value.(*goja.Object); !isObject {
		p.sources[jsonSlot{holder, key}] = jsonSource{value, p.text[start:p.at]}
	}
	return value
}

func (p *jsonParser) revive(reviver native, holder *goja.Object, key string) goja.Value {
	vm := p.realm.vm
	value := property(holder, key)

	if object, ok := value.(*goja.Object); ok {
		p.enter()
		for _, name := range keysToRevive(object) {
			// A reviver may have frozen the object, and that is no error.
			if revived := p.revive(reviver, object, name); goja.IsUndefined(revived) {
				_ = object.Delete(name)
			} else {
				_ = object.DefineDataProperty(name, revived, goja.FLAG_TRUE, goja.FLAG_TRUE, goja.FLAG_TRUE)
			}
		}
		p.depth--
	}

	context := vm.NewObject()
	if source, ok := p.sources[jsonSlot{holder, key}]; ok && source.value.SameAs(value) {
		throwIf(context.Set("source", goja.StringFromUTF16(decodeWTF8(nil, source.text))))
	}
	return invoke(reviver, holder, vm.ToValue(key), value, context)
}

func keysToRevive(object *goja.Object) []string {
	if !isArray(object) {
		return object.Keys()
	}
	var keys []string
	for i := range property(object, "length").ToInteger() {
		keys = append(keys, strconv.FormatInt(i, 10))
	}
	return keys
}
