package json

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// A slot is the place of a value in a parsed document.
type slot struct {
	holder *goja.Object
	key    objects.Key
}

// A source is a primitive and the text it was written as, which a reviver
// receives as context.source.
type source struct {
	value goja.Value
	text  string
}

// member parses a value and records its source.
func (p *parser) member(holder *goja.Object, key objects.Key) goja.Value {
	p.peek()
	start := p.at
	value := p.value()
	if !objects.IsObject(value) {
		p.sources[slot{holder, key}] = source{value, p.text[start:p.at]}
	}
	return value
}

func (p *parser) revive(reviver, holder *goja.Object, key objects.Key) goja.Value {
	value := p.realm.GetProperty(holder, key)
	if object, ok := value.(*goja.Object); ok {
		p.enter()
		p.reviveMembers(reviver, object)
		p.depth--
	}

	context := p.realm.NewObject()
	if written, ok := p.sources[slot{holder, key}]; ok && written.value.SameAs(value) {
		context.Put(objects.NameKey("source"), gojaabi.FromUnits(decodeWTF8(nil, written.text)))
	}
	return objects.Invoke(reviver, holder, key.Value(), value, context.Value())
}

func (p *parser) reviveMembers(reviver, object *goja.Object) {
	// A reviver may have frozen the object, and that is no error.
	reviveMember := func(key objects.Key) {
		if revived := p.revive(reviver, object, key); goja.IsUndefined(revived) {
			key.Delete(object, false)
		} else {
			key.Define(object, objects.PlainData(revived), false)
		}
	}

	if objects.IsArray(object) {
		for i := range objects.LengthOf(object) {
			reviveMember(objects.IndexKey(i))
		}
		return
	}
	for _, name := range gojaabi.ImplementationOf(object).StringKeys(false, nil) {
		reviveMember(objects.KeyOf(name))
	}
}
