package timers

import (
	"math"
	"strconv"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/objects"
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
	t := m.newTimeout(scriptAction(m.realm, c.Argument(0), jsbind.Rest(c, 2)), c.Argument(1), repeats)
	return m.timeoutClass.expose(&t.work, t)
}

func (m *module) newTimeout(a action, delay jsbind.Value, repeats bool) *timeout {
	t := &timeout{work: work{action: a}, module: m, delay: m.coerceDelay(delay)}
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
	} else if !t.timer.armed() {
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
	t := objects.As[timeout](handle)
	if t == nil && (goja.IsNumber(handle) || goja.IsString(handle)) {
		id, _ := strconv.Atoi(handle.String())
		t = m.timeoutsByID[id]
	}
	if t != nil {
		t.clear()
	}
	return jsbind.Undefined
}

func (m *module) defineTimeout() {
	r, class := m.realm, &m.timeoutClass
	m.timeoutsByID = map[int]*timeout{}
	class.init(r, "Timeout")
	m.addTimeoutFields()
	class.method("ref", func(t *timeout) jsbind.Value { t.setRef(true); return nil })
	class.method("unref", func(t *timeout) jsbind.Value { t.setRef(false); return nil })
	class.method("hasRef", func(t *timeout) jsbind.Value { return r.Bool(!t.timer.unref) })
	class.method("refresh", func(t *timeout) jsbind.Value {
		if t.delay >= 0 {
			t.destroyed = false
			t.timer.Start(int64(t.delay))
		}
		return nil
	})
	jsbind.DefineSymbol(class.Prototype, r.WellKnownSymbol("dispose"), class.method("close", func(t *timeout) jsbind.Value {
		t.clear()
		return nil
	}))
	jsbind.DefineSymbol(class.Prototype, goja.SymToPrimitive, r.NewFunction("[Symbol.toPrimitive]", 0, func(c jsbind.Call) jsbind.Value {
		t := objects.As[timeout](c.This)
		if t == nil {
			return goja.NaN()
		}
		if t.id == 0 {
			m.lastID++
			t.id = m.lastID
			if !t.destroyed {
				m.timeoutsByID[t.id] = t
			}
		}
		return r.Int(t.id)
	}))
}

func (m *module) addTimeoutFields() {
	r, class := m.realm, &m.timeoutClass
	class.field("_idleTimeout",
		func(t *timeout) jsbind.Value { return r.Number(t.delay) },
		func(t *timeout, value jsbind.Value) { t.delay = value.ToFloat() })
	class.field("_idleStart", func(t *timeout) jsbind.Value { return r.Int(int(t.timer.start)) }, nil)
	class.field("_onTimeout", (*timeout).callbackValue, (*timeout).setCallback)
	class.field("_repeat", func(t *timeout) jsbind.Value {
		if t.repeat == 0 {
			return jsbind.Null
		}
		return r.Number(t.repeat)
	}, func(t *timeout, value jsbind.Value) { t.repeat = value.ToFloat() })
	class.field("_destroyed", func(t *timeout) jsbind.Value { return r.Bool(t.destroyed) }, nil)
}
