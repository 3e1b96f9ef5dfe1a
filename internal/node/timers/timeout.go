package timers

import (
	"math"
	"strconv"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

// MaxDelay is the longest delay, in milliseconds.
const MaxDelay = math.MaxInt32

// timeout is what setTimeout and setInterval return.
type timeout struct {
	work
	timer     Timer
	module    *module
	delay     float64 // -1 once cleared
	repeat    float64 // 0 unless an interval
	id        int     // 0 until a script asks for it
	destroyed bool
}

func (m *module) setTimeout(c jsbind.Call, repeats bool) jsbind.Value {
	t := m.newTimeout(scriptWork(m.realm, c.Argument(0), jsbind.Rest(c, 2)), c.Argument(1), repeats)
	return t.expose(m.realm, t, m.timeoutPrototype)
}

func (m *module) newTimeout(w work, delay jsbind.Value, repeats bool) *timeout {
	t := &timeout{work: w, module: m, delay: m.coerceDelay(delay)}
	if repeats {
		t.repeat = t.delay
	}
	t.timer.init(m.scheduler, t)
	t.timer.Start(int64(t.delay))
	return t
}

func (t *timeout) setRef(ref bool) { t.timer.SetRef(ref) }

func (m *module) coerceDelay(value jsbind.Value) float64 {
	if goja.IsUndefined(value) {
		return 1
	}
	delay := value.ToFloat()
	if delay >= 1 && delay <= MaxDelay {
		return delay
	}
	warn := func(kind, problem string) {
		m.realm.Warn(m.realm.Number(delay).String()+" "+problem+"\nTimeout duration was set to 1.", kind, "")
	}
	switch {
	case delay > MaxDelay:
		warn("TimeoutOverflowWarning", "does not fit into a 32-bit signed integer.")
	case delay < 0 && !m.warnedNegative:
		m.warnedNegative = true
		warn("TimeoutNegativeWarning", "is a negative number.")
	case math.IsNaN(delay) && !m.warnedNaN:
		m.warnedNaN = true
		warn("TimeoutNaNWarning", "is not a number.")
	}
	return 1
}

// RunTask fires the timeout.
func (t *timeout) RunTask() {
	started := t.timer.start + int64(t.delay)
	if t.repeat > 0 {
		started = t.timer.scheduler.now()
	}
	defer t.finishRun(started)
	t.run()
}

// finishRun re-arms an interval, counting from the start of its callback.
func (t *timeout) finishRun(started int64) {
	if t.repeat > 0 && t.delay >= 0 && t.callback.Valid() {
		t.delay = t.repeat
		t.timer.startAt(started, int64(max(t.delay, 1)))
	} else if !t.timer.Armed() {
		t.destroy()
	}
}

func (t *timeout) destroy() {
	t.destroyed = true
	if t.id != 0 {
		delete(t.module.timeoutsByID, t.id)
	}
}

func (t *timeout) clear() {
	t.timer.Stop()
	t.callback, t.delay = jsbind.Func{}, -1
	t.destroy()
}

func (m *module) clearTimeout(c jsbind.Call) jsbind.Value {
	handle := c.Argument(0)
	t := handleOf[timeout](handle)
	if goja.IsNumber(handle) || goja.IsString(handle) {
		id, _ := strconv.Atoi(handle.String())
		t = m.timeoutsByID[id]
	}
	if t != nil {
		t.clear()
	}
	return jsbind.Undefined
}

func (m *module) defineTimeout() {
	r := m.realm
	prototype, method := newHandleClass[timeout](r, "Timeout")
	m.timeoutPrototype, m.timeoutsByID = prototype, map[int]*timeout{}
	method("ref", func(t *timeout) jsbind.Value { t.setRef(true); return nil })
	method("unref", func(t *timeout) jsbind.Value { t.setRef(false); return nil })
	method("hasRef", func(t *timeout) jsbind.Value { return r.Bool(!t.timer.unref) })
	method("refresh", func(t *timeout) jsbind.Value {
		if t.delay >= 0 {
			t.destroyed = false
			t.timer.Start(int64(t.delay))
		}
		return nil
	})
	jsbind.DefineSymbol(prototype, r.WellKnownSymbol("dispose"), method("close", func(t *timeout) jsbind.Value {
		t.clear()
		return nil
	}))
	jsbind.DefineSymbol(prototype, goja.SymToPrimitive, r.NewFunction("[Symbol.toPrimitive]", 0, func(c jsbind.Call) jsbind.Value {
		t := handleOf[timeout](c.This)
		if t == nil {
			return goja.NaN()
		}
		if t.id == 0 {
			m.lastID++
			if t.id = m.lastID; !t.destroyed {
				m.timeoutsByID[t.id] = t
			}
		}
		return r.Int(t.id)
	}))
}

// Get, Set, Has and Keys implement goja.DynamicObject.

func (t *timeout) Get(name string) jsbind.Value {
	r := t.module.realm
	switch name {
	case "_idleTimeout":
		return r.Number(t.delay)
	case "_idleStart":
		return r.Int(int(t.timer.start))
	case "_onTimeout":
		return t.callbackValue()
	case "_repeat":
		if t.repeat == 0 {
			return jsbind.Null
		}
		return r.Number(t.repeat)
	case "_destroyed":
		return r.Bool(t.destroyed)
	}
	return t.extras()[name]
}

func (t *timeout) Set(name string, value jsbind.Value) bool {
	switch name {
	case "_idleTimeout":
		t.delay = value.ToFloat()
	case "_onTimeout":
		t.callback, _ = jsbind.AsFunc(value)
	case "_repeat":
		t.repeat = value.ToFloat()
	default:
		return t.setExtra(name, value)
	}
	return true
}

func (t *timeout) Has(name string) bool { return t.Get(name) != nil }

func (t *timeout) Keys() []string {
	return t.keysAfter("_idleTimeout", "_idleStart", "_onTimeout", "_repeat", "_destroyed")
}
