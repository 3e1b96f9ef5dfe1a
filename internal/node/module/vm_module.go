package module

import (
	"maps"
	"slices"

	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/jsbind"
)

// A VMModule is a module that a script makes, links and evaluates itself, through node:vm.
type VMModule struct {
	record *record
	loader *loader
}

// NewSourceTextModule compiles a module for a context. importFunction does its import(), as the
// referrer of a script would, and newMeta makes its import.meta.
func NewSourceTextModule(context *jsbind.Realm, file transform.File, importFunction *jsbind.Object, newMeta func() jsbind.Value) *VMModule {
	l := loaderOf(context)
	m := &record{context: context, compiled: CompileWith(context, file, transform.ESModule)}
	keyword := l.NewFunction("import", 1, func(c jsbind.Call) jsbind.Value { return l.importThrough(context, importFunction, c) })
	l.HiddenLazy(keyword, "meta", newMeta)
	l.start(m, context.Engine.RunScriptAs(m.compiled.Script, importFunction), keyword)
	return &VMModule{m, l}
}

// NewSyntheticModule makes one whose exports are what read gives, and whose evaluation is run.
func NewSyntheticModule(context *jsbind.Realm, names []string, read func(name string) jsbind.Value, run func()) *VMModule {
	l := loaderOf(context)
	m := l.syntheticRecord(nil, names, read)
	m.context, m.run = context, run
	return &VMModule{m, l}
}

// Requests lists what a source text module imports, as objects with a specifier and attributes.
func (v *VMModule) Requests() *jsbind.Object {
	var requests []jsbind.Value
	for _, request := range v.record.compiled.Requests {
		object := v.loader.CreateObject(nil)
		jsbind.Define(object, "specifier", v.loader.String(request.Specifier))
		jsbind.Define(object, "attributes", v.loader.attributesObject(request.Attributes))
		requests = append(requests, object)
	}
	return v.loader.NewArray(requests...)
}

func (l *loader) attributesObject(attributes map[string]string) *jsbind.Object {
	object := l.CreateObject(nil)
	for _, key := range slices.Sorted(maps.Keys(attributes)) {
		jsbind.Define(object, key, l.String(attributes[key]))
	}
	return object
}

// Supply gives a module for each of Requests.
func (v *VMModule) Supply(dependencies []*VMModule) {
	v.record.dependencies = nil
	for _, dependency := range dependencies {
		v.record.dependencies = append(v.record.dependencies, dependency.record)
	}
}

// Link binds the imports of every module that this one reaches. All must have been supplied.
func (v *VMModule) Link() { v.loader.link(v.record) }

// Evaluate is for a linked module. It throws, or returns something to await.
func (v *VMModule) Evaluate() jsbind.Value {
	v.loader.evaluate(v.record)
	return v.loader.completion(v.record)
}

// Awaits reports whether the module's own top level does.
func (v *VMModule) Awaits() bool { return v.record.awaits() }

// Failure returns what the module's evaluation threw, or nil.
func (v *VMModule) Failure() jsbind.Value { return v.record.failure }

// Status is Node's word for how far a linked module's evaluation has come.
func (v *VMModule) Status() string {
	if v.record.failure != nil {
		return "errored"
	}
	return [...]string{unevaluated: "linked", evaluating: "evaluating", waiting: "evaluated", evaluated: "evaluated"}[v.record.status]
}

// Publish follows a change to what a synthetic module exports.
func (v *VMModule) Publish() { v.record.publish() }

// Namespace is for a linked module.
func (v *VMModule) Namespace() *jsbind.Object {
	return v.loader.namespaceOf(v.record).object
}
