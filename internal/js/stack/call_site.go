package stack

import (
	"cmp"
	"fmt"
	"hash/crc32"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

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
		site.awaiting = gojaabi.IsAwaiting(&frame)
		if site.awaiting {
			site.Position = site.atKeyword("await")
		}

		if at := frame.Position(); r.sources[at.Filename] != nil {
			site.Function = r.sources[at.Filename].functionAt(at.Line, at.Column-1)
		}
		if name := gojaabi.FunctionName(&frame); name != "" {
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

// A callSiteObject is what Error.prepareStackTrace gets for each frame.
type callSiteObject struct {
	objects.Object
	site callSite
}

func (r *Realm) newCallSites(frames []goja.StackFrame) *goja.Object {
	if r.callSitePrototype == nil {
		r.callSitePrototype = r.newCallSitePrototype()
	}
	list := make([]goja.Value, len(frames))
	for i, site := range r.callSites(frames) {
		object := &callSiteObject{site: site}
		list[i] = object.Init(&r.Realm.Realm, object, r.callSitePrototype)
	}
	return r.NewArray(list)
}

func (r *Realm) newCallSitePrototype() *goja.Object {
	class := r.NewFunction("CallSite", 0, func(goja.FunctionCall) goja.Value {
		panic(r.NewError(objects.Error, "Unsupported"))
	})
	prototype := r.NewObject()
	prototype.PutHidden(objects.NameKey("constructor"), class)
	objects.Of(class).PutHidden(objects.NameKey("prototype"), prototype.Value())

	method := func(read func(callSite) goja.Value, names ...string) {
		for _, name := range names {
			prototype.Method(name, 0, func(call goja.FunctionCall) goja.Value {
				object := objects.As[callSiteObject](call.This)
				if object == nil {
					panic(r.NewError(objects.TypeError, "CallSite method %s expects CallSite as receiver", name))
				}
				return read(object.site)
			})
		}
	}
	textOrNull := func(text string) goja.Value {
		if text == "" {
			return goja.Null()
		}
		return r.VM.ToValue(text)
	}
	always := func(value goja.Value) func(callSite) goja.Value {
		return func(callSite) goja.Value { return value }
	}

	method(func(s callSite) goja.Value {
		if s.isEval() {
			return goja.Undefined()
		}
		return r.VM.ToValue(s.File)
	}, "getFileName", "getScriptNameOrSourceURL")
	method(func(s callSite) goja.Value { return textOrNull(s.Name) }, "getFunctionName")
	method(func(s callSite) goja.Value { return textOrNull(s.Owner) }, "getTypeName")
	method(func(s callSite) goja.Value {
		if s.Owner == "" {
			return goja.Null()
		}
		return textOrNull(s.Name)
	}, "getMethodName")
	method(func(s callSite) goja.Value { return r.VM.ToValue(s.Constructor) }, "isConstructor")
	method(func(s callSite) goja.Value { return r.VM.ToValue(s.awaiting) }, "isAsync")
	method(func(s callSite) goja.Value { return r.VM.ToValue(s.Owner == "" && !s.Constructor) }, "isToplevel")
	method(func(s callSite) goja.Value { return r.VM.ToValue(s.Line) }, "getLineNumber", "getEnclosingLineNumber")
	method(func(s callSite) goja.Value { return r.VM.ToValue(s.Column) }, "getColumnNumber", "getEnclosingColumnNumber")
	method(func(s callSite) goja.Value { return r.VM.ToValue(s.isEval()) }, "isEval")
	method(func(s callSite) goja.Value { return r.VM.ToValue(s.String()) }, "toString")

	// goja's frames do not record their receiver or their function.
	method(always(goja.Undefined()), "getThis", "getFunction", "getEvalOrigin")
	method(always(goja.Null()), "getPromiseIndex")
	method(always(r.VM.ToValue(false)), "isNative", "isPromiseAll")

	return prototype.Value()
}

// CallSites returns what util.getCallSites does: plain objects that describe up
// to limit of the running frames.
func (r *Realm) CallSites(limit int) *goja.Object {
	names := []string{"functionName", "scriptId", "scriptName", "lineNumber", "columnNumber", "column"}
	var list []goja.Value
	for _, site := range r.callSites(r.CallStack(limit)) {
		id, column := fmt.Sprint(crc32.ChecksumIEEE([]byte(site.File))), r.VM.ToValue(site.Column)
		list = append(list, objects.Fill(r.NewObject().Value(), names,
			r.VM.ToValue(site.Name), r.VM.ToValue(id), r.VM.ToValue(site.File), r.VM.ToValue(site.Line), column, column))
	}
	return r.NewArray(list)
}
