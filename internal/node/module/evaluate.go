package module

import (
	"cmp"
	"net/url"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/transform"
	"github.com/gonode/gonode/jsbind"
)

// Modules run in ECMAScript's order: dependencies first, a cycle as one unit,
// and a module that waits for an await as soon as all that it imports is done.

type status uint8

const (
	unevaluated status = iota
	evaluating
	waiting // for its own top-level await, or a dependency's
	evaluated
)

type evaluation struct {
	status  status
	failure jsbind.Value

	// index and lowest find cycles, as in Tarjan's algorithm. root is the member
	// of a cycle that finishes last.
	index, lowest int
	root          *record

	// order is not 0 from when a module has to wait until it is done. pending
	// counts the dependencies it waits for, and importers wait for it.
	order, pending int
	importers      []*record
	done           *jsbind.Deferred
}

// evaluate runs as much of a linked graph as can run now, and throws if that fails.
func (l *loader) evaluate(root *record) {
	var stack []*record
	if thrown := l.Try(func() { l.evaluateFrom(root, &stack) }); thrown != nil {
		if root.context == nil {
			l.explainCommonJSName(thrown)
		}
		for _, m := range stack {
			m.status, m.failure, m.order = evaluated, thrown, 0
		}
		panic(thrown)
	}
}

func (l *loader) evaluateFrom(m *record, stack *[]*record) {
	if m.root != nil && m.root.failure != nil {
		panic(m.root.failure)
	}
	if m.failure != nil {
		panic(m.failure)
	}
	if m.status != unevaluated {
		return
	}

	m.status, m.index, m.lowest = evaluating, len(*stack), len(*stack)
	*stack = append(*stack, m)
	for _, dependency := range m.dependencies {
		l.evaluateFrom(dependency, stack)
		if dependency.status != evaluating {
			dependency = dependency.root
		} else if dependency.index < len(*stack) && (*stack)[dependency.index] == dependency {
			// Otherwise it belongs to an outer evaluation, which a require interrupted.
			m.lowest = min(m.lowest, dependency.lowest)
		}
		if dependency.order != 0 {
			m.pending++
			dependency.importers = append(dependency.importers, m)
		}
	}

	if m.pending == 0 && !m.awaits() {
		l.execute(m)
	} else {
		l.asyncOrder++
		m.order = l.asyncOrder
		if m.pending == 0 {
			l.executeAsync(m)
		}
	}

	if m.lowest == m.index {
		for _, member := range (*stack)[m.index:] {
			member.root, member.status = m, evaluated
			if member.order != 0 {
				member.status = waiting
			}
		}
		*stack = (*stack)[:m.index]
	}
}

func (m *record) awaits() bool {
	return m.compiled != nil && m.compiled.Async
}

func (l *loader) execute(m *record) {
	if m.compiled == nil {
		m.run()
	} else {
		l.Invoke(m.generator, "next")
	}
	m.publish()
}

func (m *record) publish() {
	if m.namespace != nil {
		m.namespace.refresh()
	}
}

func (l *loader) executeAsync(m *record) {
	l.Await(cmp.Or(m.context, l.Realm).Engine.FinishAsync(m.generator), func(jsbind.Value) {
		m.publish()
		l.resumeImporters(m)
	}, m.fail)
}

// resumeImporters runs the modules that were only waiting for m.
func (l *loader) resumeImporters(m *record) {
	if m.failure != nil {
		return
	}
	m.finish()

	ready := m.readyImporters(nil)
	slices.SortFunc(ready, func(a, b *record) int { return a.order - b.order })
	for _, importer := range ready {
		if importer.failure != nil {
			continue
		}
		if importer.awaits() {
			l.executeAsync(importer)
		} else if thrown := l.Try(func() { l.execute(importer) }); thrown != nil {
			importer.fail(thrown)
		} else {
			importer.finish()
		}
	}
}

func (m *record) readyImporters(ready []*record) []*record {
	for _, importer := range m.importers {
		importer.pending--
		if importer.pending == 0 && importer.failure == nil {
			ready = append(ready, importer)
			if !importer.awaits() {
				ready = importer.readyImporters(ready)
			}
		}
	}
	return ready
}

func (m *record) finish() {
	m.status, m.order = evaluated, 0
	if m.done != nil {
		m.done.Resolve(nil)
	}
}

func (m *record) fail(reason jsbind.Value) {
	if m.status == evaluated {
		return
	}
	m.status, m.order, m.failure = evaluated, 0, reason
	if m.done != nil {
		m.done.Reject(reason)
	}
	for _, importer := range m.importers {
		importer.fail(reason)
	}
}

// completion returns something to await for the end of a module's evaluation.
func (l *loader) completion(m *record) jsbind.Value {
	if m.status != waiting && (m.root == nil || m.root.status != waiting) {
		return jsbind.Undefined
	}
	if m.root.done == nil {
		m.root.done = l.NewDeferred()
	}
	return m.root.done.Promise
}

// waitingAt returns the module whose await keeps m from finishing.
func (m *record) waitingAt() *record {
	for _, dependency := range m.dependencies {
		if dependency.order != 0 && dependency.order < m.order {
			return dependency.waitingAt()
		}
	}
	return m
}

// Node's import() takes this many microtasks before it runs a module, and then
// before it settles. Racing promise chains can tell.
const (
	importDelay       = 5
	settleDelay       = 4
	cachedSettleDelay = 1
)

func (l *loader) afterMicrotasks(count int, f func()) {
	if count == 0 {
		f()
		return
	}
	l.QueueMicrotask(func() { l.afterMicrotasks(count-1, f) })
}

// dynamicImport is import().
func (l *loader) dynamicImport(c jsbind.Call, parent *url.URL) jsbind.Value {
	return l.traced("module.import", "tracePromise", [2]string{"parentURL", "url"}, l.String(parent.String()), c.Argument(0),
		func() jsbind.Value { return l.startImport(c, parent) })
}

func (l *loader) startImport(c jsbind.Call, parent *url.URL) jsbind.Value {
	return l.Async(func(result *jsbind.Deferred) {
		request := transform.Request{Specifier: c.Argument(0).String(), Attributes: l.importAttributes(c.Argument(1))}
		l.afterMicrotasks(importDelay, func() {
			if thrown := l.Try(func() {
				m := l.load(request, parent)
				delay := settleDelay
				if m.status != unevaluated {
					delay = cachedSettleDelay
				}
				l.link(m)
				l.evaluate(m)
				l.Await(l.completion(m), func(jsbind.Value) {
					l.afterMicrotasks(delay, func() { result.Resolve(l.namespaceOf(m).object) })
				}, result.Reject)
			}); thrown != nil {
				result.Reject(thrown)
			}
		})
	})
}

func (l *loader) importAttributes(options jsbind.Value) map[string]string {
	if _, ok := options.(*jsbind.Object); !ok && !jsbind.IsUndefined(options) {
		panic(l.NewError("TypeError", "The second argument to import() must be an object"))
	}
	with := jsbind.Get(options, "with")
	if jsbind.IsUndefined(with) {
		return nil
	}
	object, ok := with.(*jsbind.Object)
	if !ok {
		panic(l.NewError("TypeError", "The 'options.with' must be an object"))
	}

	attributes := make(map[string]string)
	for _, key := range object.Keys() {
		value := object.Get(key)
		if !goja.IsString(value) {
			panic(l.NewError("TypeError", "Import attribute value must be a string"))
		}
		attributes[key] = value.String()
	}
	return attributes
}
