package heap

import (
	"cmp"
	"strings"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/interpreter"
	"github.com/gonode/gonode/internal/js/objects"
)

// longestName is how much of a string a snapshot shows, as in V8.
const longestName = 1024

func (b *builder) describe(found gojaabi.Node) (nodeKind, string) {
	if found.IsString() {
		if text, flat := found.Text(longestName); flat {
			return stringNode, text
		}
		return concatenatedNode, "(concatenated string)"
	}
	if object := gojaabi.NodeAs[goja.Object](found); object != nil {
		if objects.IsProxy(object) {
			return objectNode, "Proxy"
		}
		if objects.IsCallable(object) {
			return closureNode, functionName(object)
		}
		return objectNode, b.className(object.Prototype())
	}
	if symbol := gojaabi.NodeAs[goja.Symbol](found); symbol != nil {
		return symbolNode, symbol.String()
	}
	if gojaabi.NodeAs[gojaabi.Scope](found) != nil {
		return objectNode, "system / Context"
	}

	// The rest are named as in Go. DevTools sums up the engine's, and lists the others.
	t := found.Type()
	name, _, _ := strings.Cut(t.String(), "[")
	switch library, _, _ := strings.Cut(name, "."); {
	case library == "optimize", library == "stack", library == "file", name == "interpreter.Code", name == "interpreter.Template":
		return codeNode, name
	case library == "goja", strings.Contains(t.PkgPath(), "/internal/js/"):
		return hiddenNode, "system / " + name
	}
	return nativeNode, name
}

// describeField gives the fields that V8 also has its names for them.
func describeField(from gojaabi.Node, field string) (edgeKind, string) {
	switch {
	case from.IsString() && field == "left":
		field = "first"
	case from.IsString() && field == "right":
		field = "second"
	case field == "prototype" && gojaabi.NodeAs[goja.Object](from) != nil:
		return propertyEdge, "__proto__"
	case field == "scope":
		field = "context"
	case field == "Outer":
		field = "previous"
	case field == "m" && gojaabi.NodeAs[goja.Object](from) != nil:
		field = "table"
	}
	return internalEdge, field
}

// ownData returns nil for an accessor, and asks no object that could run a script to answer.
func ownData(object *goja.Object, name string) goja.Value {
	if objects.Of(object) == nil && gojaabi.FamilyOf(object) == gojaabi.OtherFamily && gojaabi.TypeName(object) != "boundFuncObject" {
		return nil
	}
	return dataIn(objects.StringKey(name).Own(object))
}

func dataIn(entry goja.Value) goja.Value {
	if descriptor := gojaabi.DescriptorOf(entry); descriptor != nil {
		return descriptor.Value
	}
	return entry
}

func functionName(function *goja.Object) string {
	var name goja.Value
	if closure := interpreter.PlainClosure(function); closure != nil && closure.IsPristine() {
		name = dataIn(closure.OwnProperties()[1]) // To read the property would make the function larger for good.
	} else {
		name = ownData(function, "name")
	}
	if !gojaabi.IsString(name) {
		return ""
	}
	return name.String()
}

// className is the name of the nearest constructor in a chain of prototypes.
func (b *builder) className(prototype *goja.Object) string {
	var passed []*goja.Object
	name := ""
	for name == "" && prototype != nil && !objects.IsProxy(prototype) {
		name = b.classNames[prototype]
		if name != "" {
			break
		}
		if constructor, ok := ownData(prototype, "constructor").(*goja.Object); ok {
			name = functionName(constructor)
		}
		passed, prototype = append(passed, prototype), prototype.Prototype()
	}
	name = cmp.Or(name, "Object")
	for _, each := range passed {
		b.classNames[each] = name
	}
	return name
}

func (b *builder) addProperties(object *goja.Object) {
	for name, entry := range b.graph.HeldNames(object) {
		b.addProperty(name.String(), entry)
	}
	for index, entry := range gojaabi.HeldElements(object) {
		b.addElement(index, entry)
	}
	held := objects.Of(object)
	if held == nil {
		return
	}

	for key, entry := range held.HeldProperties() {
		b.addProperty(key.String(), entry)
	}
	for index, entry := range held.HeldElements() {
		b.addElement(index, entry)
	}
	for brand, fields := range held.HeldPrivate() {
		b.addSlots(propertyEdge, interpreter.Slot{Brand: brand}, fields)
	}
	b.captures.Visit(object, b.nameSlot)
}

func (b *builder) addProperty(name string, entry goja.Value) {
	b.addValue(propertyEdge, name, dataIn(entry))
	if accessor := gojaabi.DescriptorOf(entry); accessor != nil && accessor.Accessor {
		b.addValue(propertyEdge, "get "+name, accessor.GetterFunc)
		b.addValue(propertyEdge, "set "+name, accessor.SetterFunc)
	}
}

func (b *builder) addElement(index int, entry goja.Value) {
	if to, ok := b.graph.NodeOf(dataIn(entry)); ok {
		b.addEdge(elementEdge, uint32(index), to)
	}
}

func (b *builder) addVariables(scope *gojaabi.Scope) {
	for name, index := range scope.Names() {
		b.nameSlot(interpreter.Slot{Scope: scope, Index: index}, name.String())
	}
	b.addSlots(contextEdge, interpreter.Slot{Scope: scope}, scope.Values)
}

func (b *builder) addSlots(kind edgeKind, slot interpreter.Slot, values []goja.Value) {
	for index, value := range values {
		if to, ok := b.graph.NodeOf(value); ok {
			slot.Index = index
			b.slotEdges = append(b.slotEdges, slotEdge{slot, len(b.edges)})
			b.addEdge(kind, 0, to)
		}
	}
}

func (b *builder) nameSlot(slot interpreter.Slot, name string) { b.slotNames[slot] = name }
