package gojaabi

import (
	"reflect"

	"github.com/dop251/goja"
)

//nolint:unused // A mirror needs every field, to have the same layout.
type collectionIterator struct {
	ordinaryObject
	iter *struct {
		m   *orderedMap
		cur *orderedEntry
	}
	kind int
}

// PeekAt calls advance, which may use a Map or Set iterator up, and then puts the iterator
// back where it was. It reports whether that yields [key, value] pairs.
func PeekAt(iterator *goja.Object, advance func()) (pairs bool) {
	const keyValueKind = 2

	checkMirror(reflect.TypeFor[collectionIterator](), reflectObject(iterator).Type())
	self := (*collectionIterator)(implementationWords(iterator).data)
	if original := self.iter; original != nil {
		scratch := *original
		self.iter = &scratch
		defer func() { self.iter = original }()
		advance()
	}
	return self.kind == keyValueKind
}
