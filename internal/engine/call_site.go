package engine

import (
	"fmt"
	"hash/crc32"

	"github.com/dop251/goja"
)

// A callSite is one line of a stack trace.
type callSite struct {
	Position
	function string
}

func (r *Realm) callSite(frame goja.StackFrame) callSite {
	site := callSite{Position: r.Position(frame), function: frame.FuncName()}
	if site.function == "<anonymous>" {
		site.function = ""
	}
	return site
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
	if s.function == "" {
		return place
	}
	return s.function + " (" + place + ")"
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
	for i, frame := range frames {
		object := r.vm.CreateObject(class.prototype)
		class.sites.set(object, r.callSite(frame))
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
	always := func(value goja.Value) func(callSite) goja.Value {
		return func(callSite) goja.Value { return value }
	}

	method(func(s callSite) goja.Value {
		if s.isEval() {
			return goja.Undefined()
		}
		return r.vm.ToValue(s.File)
	}, "getFileName", "getScriptNameOrSourceURL")
	method(func(s callSite) goja.Value {
		if s.function == "" {
			return goja.Null()
		}
		return r.vm.ToValue(s.function)
	}, "getFunctionName")
	method(func(s callSite) goja.Value { return r.vm.ToValue(s.Line) }, "getLineNumber", "getEnclosingLineNumber")
	method(func(s callSite) goja.Value { return r.vm.ToValue(s.Column) }, "getColumnNumber", "getEnclosingColumnNumber")
	method(func(s callSite) goja.Value { return r.vm.ToValue(s.isEval()) }, "isEval")
	method(func(s callSite) goja.Value { return r.vm.ToValue(s.String()) }, "toString")

	// goja's frames do not record their receiver or their kind of call.
	method(always(goja.Undefined()), "getThis", "getFunction", "getEvalOrigin")
	method(always(goja.Null()), "getTypeName", "getMethodName", "getPromiseIndex")
	method(always(r.vm.ToValue(false)), "isNative", "isConstructor", "isAsync", "isPromiseAll")
	method(always(r.vm.ToValue(true)), "isToplevel")

	return class
}

// CallSites returns what util.getCallSites does: plain objects that describe up
// to limit of the running frames.
func (r *Realm) CallSites(limit int) *goja.Object {
	var objects []goja.Value
	for _, frame := range r.CallStack(limit) {
		site := r.callSite(frame)
		object := r.vm.NewObject()
		throwIf(object.Set("functionName", site.function))
		throwIf(object.Set("scriptId", fmt.Sprint(crc32.ChecksumIEEE([]byte(site.File)))))
		throwIf(object.Set("scriptName", site.File))
		throwIf(object.Set("lineNumber", site.Line))
		throwIf(object.Set("columnNumber", site.Column))
		throwIf(object.Set("column", site.Column))
		objects = append(objects, object)
	}
	return r.newArray(objects)
}
