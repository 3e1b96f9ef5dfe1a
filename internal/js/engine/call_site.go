package engine

import (
	"cmp"
	"fmt"
	"hash/crc32"

	"github.com/dop251/goja"
)

// EntryName is the name of the script through which the host calls JavaScript.
// goja lists the functions that await the running one below it.
const EntryName = "node:internal/loop"

// A callSite is one line of a stack trace.
type callSite struct {
	Position
	Function
	awaiting bool
}

func (r *Realm) callSites(frames []goja.StackFrame) []callSite {
	sites := make([]callSite, len(frames))
	for i, frame := range frames {
		site := &sites[i]
		site.Position = r.Position(frame)
		site.awaiting = i > 0 && (sites[i-1].awaiting || sites[i-1].File == EntryName)

		if at := frame.Position(); r.sources[at.Filename] != nil {
			site.Function = r.sources[at.Filename].functionAt(at.Line, at.Column-1)
		}
		if name := frame.FuncName(); name != "<anonymous>" {
			site.Name = name
		}
	}
	return sites
}

// label is what comes before the place, such as "new Parser" or "async Parser.run".
func (s callSite) label() string {
	label := s.Name
	if s.Constructor {
		label = "new " + cmp.Or(s.Name, "<anonymous>")
	} else if s.Owner != "" {
		label = s.Owner + "." + cmp.Or(s.Name, "<anonymous>")
	}
	if s.awaiting {
		label = "async " + label
	}
	return label
}

func (s callSite) isEval() bool {
	return s.File == "" || s.File == EvalName
}

func (s callSite) String() string {
	file := s.File
	if s.isEval() {
		file = "<anonymous>"
	}
	place := fmt.Sprintf("%s:%d:%d", file, s.Line, s.Column)
	if label := s.label(); label == "" || label == "async " {
		return label + place
	}
	return s.label() + " (" + place + ")"
}

// callSiteClass is the class of the objects that Error.prepareStackTrace gets.
type callSiteClass struct {
	prototype *goja.Object
	sites     *hidden[callSite]
}

func (r *Realm) newCallSites(frames []goja.StackFrame) *goja.Object {
	if r.errors.callSites == nil {
		r.errors.callSites = r.newCallSiteClass()
	}
	class := r.errors.callSites

	objects := make([]goja.Value, len(frames))
	for i, site := range r.callSites(frames) {
		object := r.vm.CreateObject(class.prototype)
		class.sites.set(object, site)
		objects[i] = object
	}
	return r.newArray(objects)
}

func (r *Realm) newCallSiteClass() *callSiteClass {
	class := &callSiteClass{sites: newHidden[callSite](r)}
	_, class.prototype = r.newClass("CallSite", 0, func(*goja.Object, []goja.Value) {
		panic(r.newError("TypeError", "Constructor CallSite is not supported"))
	})

	method := func(read func(callSite) goja.Value, names ...string) {
		for _, name := range names {
			r.defineMethod(class.prototype, name, 0, func(call goja.FunctionCall) goja.Value {
				return read(class.sites.require(call.This, "CallSite."+name))
			})
		}
	}
	textOrNull := func(text string) goja.Value {
		if text == "" {
			return goja.Null()
		}
		return r.vm.ToValue(text)
	}
	always := func(value goja.Value) func(callSite) goja.Value {
		return func(callSite) goja.Value { return value }
	}

	method(func(s callSite) goja.Value {
		if s.isEval() {
			return goja.Undefined()
		}
		return r.vm.ToValue(s.File)
	}, "getFileName", "getScriptNameOrSourceURL")
	method(func(s callSite) goja.Value { return textOrNull(s.Name) }, "getFunctionName")
	method(func(s callSite) goja.Value { return textOrNull(s.Owner) }, "getTypeName")
	method(func(s callSite) goja.Value {
		if s.Owner == "" {
			return goja.Null()
		}
		return textOrNull(s.Name)
	}, "getMethodName")
	method(func(s callSite) goja.Value { return r.vm.ToValue(s.Constructor) }, "isConstructor")
	method(func(s callSite) goja.Value { return r.vm.ToValue(s.awaiting) }, "isAsync")
	method(func(s callSite) goja.Value { return r.vm.ToValue(s.Owner == "" && !s.Constructor) }, "isToplevel")
	method(func(s callSite) goja.Value { return r.vm.ToValue(s.Line) }, "getLineNumber", "getEnclosingLineNumber")
	method(func(s callSite) goja.Value { return r.vm.ToValue(s.Column) }, "getColumnNumber", "getEnclosingColumnNumber")
	method(func(s callSite) goja.Value { return r.vm.ToValue(s.isEval()) }, "isEval")
	method(func(s callSite) goja.Value { return r.vm.ToValue(s.String()) }, "toString")

	// goja's frames do not record their receiver or their function.
	method(always(goja.Undefined()), "getThis", "getFunction", "getEvalOrigin")
	method(always(goja.Null()), "getPromiseIndex")
	method(always(r.vm.ToValue(false)), "isNative", "isPromiseAll")

	return class
}

// CallSites returns what util.getCallSites does: plain objects that describe up
// to limit of the running frames.
func (r *Realm) CallSites(limit int) *goja.Object {
	var objects []goja.Value
	for _, site := range r.callSites(r.CallStack(limit)) {
		object := r.vm.NewObject()
		throwIf(object.Set("functionName", site.Name))
		throwIf(object.Set("scriptId", fmt.Sprint(crc32.ChecksumIEEE([]byte(site.File)))))
		throwIf(object.Set("scriptName", site.File))
		throwIf(object.Set("lineNumber", site.Line))
		throwIf(object.Set("columnNumber", site.Column))
		throwIf(object.Set("column", site.Column))
		objects = append(objects, object)
	}
	return r.newArray(objects)
}
