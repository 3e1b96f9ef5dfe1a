package webstream

import "github.com/gonode/gonode/jsbind"

// A transform joins a writable stream to a readable one.
type transform struct {
	module *module
	input  *writable
	output *Readable

	transformer                    jsbind.Value
	controller                     *jsbind.Object
	onTransform, onFlush, onCancel jsbind.Func

	backpressure bool
	change       *Promise // settles when backpressure next changes
	ending       *Promise // of the flush or the cancel, whichever came first
}

type transformController struct{ *transform }

func (m *module) defineTransform() {
	class := exportClass[transform](m, jsbind.ClassSpec{Name: "TransformStream", Init: m.initTransform}, "readable", "writable")
	class.Getter("readable", func(t *transform) jsbind.Value { return t.output.Object })
	class.Getter("writable", func(t *transform) jsbind.Value { return t.input.object })

	controller := exportClass[transformController](m, jsbind.ClassSpec{Name: "TransformStreamDefaultController"})
	m.transformController = controller
	controller.Getter("desiredSize", func(t *transformController) jsbind.Value { return t.output.desiredSize() })
	controller.Method("enqueue", 0, func(t *transformController, c jsbind.Call) jsbind.Value { return t.enqueue(c.Argument(0)) })
	controller.Method("error", 0, func(t *transformController, c jsbind.Call) jsbind.Value {
		t.fail(c.Argument(0))
		return nil
	})
	controller.Method("terminate", 0, func(t *transformController, _ jsbind.Call) jsbind.Value {
		t.output.Close()
		t.failInput(m.invalidState("TransformStream has been terminated"))
		return nil
	})
}

func (m *module) initTransform(this *jsbind.Object, c jsbind.Call) {
	transformer := c.Argument(0)
	m.checkUnderlying(transformer, "transformer")
	m.checkAbsent(transformer, "readableType")
	m.checkAbsent(transformer, "writableType")
	started := m.pending()
	t := m.newTransform(m.strategyFrom(c.Argument(1), "writableStrategy", 1), m.strategyFrom(c.Argument(2), "readableStrategy", 0), started)
	jsbind.Attach(this, t)

	t.transformer, t.controller = transformer, m.transformController.Wrap(&transformController{t})
	t.onCancel = m.optionalFunc(transformer, "transformer", "cancel")
	t.onFlush = m.optionalFunc(transformer, "transformer", "flush")
	t.onTransform = m.optionalFunc(transformer, "transformer", "transform")
	m.start(m.optionalFunc(transformer, "transformer", "start"), transformer, t.controller).then(started.Fulfil, started.Reject)
}

// newTransform makes a transform that passes its chunks on as they are.
func (m *module) newTransform(input, output strategy, started *Promise) *transform {
	t := &transform{module: m, backpressure: true, change: m.pending()}
	t.input = m.newWritable(m.CreateObject(m.writable.Prototype), input)
	t.input.sink = sink{t.write, t.flush, t.abort}
	t.input.startAfter(started)
	t.output = m.newReadable(Source{t.pull, t.cancel}, output, started)
	return t
}

func (t *transform) setBackpressure(on bool) {
	t.change.Fulfil(nil)
	t.backpressure, t.change = on, t.module.pending()
}

func (t *transform) pull() *Promise {
	t.setBackpressure(false)
	return t.change
}

func (t *transform) enqueue(chunk jsbind.Value) jsbind.Value {
	if !t.output.accepting() {
		panic(t.module.invalidState("Unable to enqueue"))
	}
	if thrown := t.output.enqueue(chunk); thrown != nil {
		t.failInput(thrown)
		panic(thrown)
	}
	if !t.backpressure && !t.output.wantsMore() {
		t.setBackpressure(true)
	}
	return nil
}

func (t *transform) fail(reason jsbind.Value) {
	t.output.Fail(reason)
	t.failInput(reason)
}

func (t *transform) failInput(reason jsbind.Value) {
	t.onFlush, t.onCancel = jsbind.Func{}, jsbind.Func{}
	t.input.fail(reason)
	if t.backpressure {
		t.setBackpressure(false)
	}
}

func (t *transform) write(chunk jsbind.Value) *Promise {
	result := t.module.pending()
	run := func(jsbind.Value) {
		if t.input.state == erroring {
			result.Reject(t.input.failure)
			return
		}
		t.module.attempt(func() jsbind.Value {
			if t.onTransform.Valid() {
				return t.onTransform.Call(t.transformer, chunk, t.controller)
			}
			return t.enqueue(chunk)
		}).then(result.Fulfil, func(reason jsbind.Value) {
			t.fail(reason)
			result.Reject(reason)
		})
	}
	if t.backpressure {
		t.change.then(run, nil)
	} else {
		run(nil)
	}
	return result
}

// end runs the transformer's last hook, unless one has run, and then ends the other
// side. It is told what the hook threw, and returns that side's earlier failure.
func (t *transform) end(hook jsbind.Func, argument jsbind.Value, other func(thrown jsbind.Value) jsbind.Value) *Promise {
	if t.ending == nil {
		t.ending = t.module.pending()
		t.module.callOptional(hook, t.transformer, argument).then(func(jsbind.Value) {
			if earlier := other(nil); earlier != nil {
				t.ending.Reject(earlier)
			} else {
				t.ending.Fulfil(nil)
			}
		}, func(thrown jsbind.Value) {
			other(thrown)
			t.ending.Reject(thrown)
		})
	}
	return t.ending
}

func (t *transform) flush() *Promise {
	return t.end(t.onFlush, t.controller, func(thrown jsbind.Value) jsbind.Value {
		if thrown != nil {
			t.output.Fail(thrown)
		}
		t.output.Close()
		return t.output.failure
	})
}

func (t *transform) abort(reason jsbind.Value) *Promise {
	return t.end(t.onCancel, reason, func(thrown jsbind.Value) jsbind.Value {
		earlier := t.output.failure
		t.output.Fail(firstOf(thrown, reason))
		return earlier
	})
}

func (t *transform) cancel(reason jsbind.Value) *Promise {
	return t.end(t.onCancel, reason, func(thrown jsbind.Value) jsbind.Value {
		if t.input.state == errored {
			return t.input.failure
		}
		t.failInput(firstOf(thrown, reason))
		return nil
	})
}

func firstOf(value, fallback jsbind.Value) jsbind.Value {
	if value != nil {
		return value
	}
	return fallback
}
