package asynchooks

import "github.com/gonode/gonode/jsbind"

// storage is an AsyncLocalStorage. Its object is the key in the async context.
type storage struct {
	key            *jsbind.Object
	name, fallback jsbind.Value
}

func (m *module) storageClass() *jsbind.Object {
	r := m.realm
	class := jsbind.NewClass[storage](r, jsbind.ClassSpec{
		Name: "AsyncLocalStorage", Style: jsbind.Modern,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			options := c.Argument(0)
			if !jsbind.IsUndefined(options) {
				r.CheckObject(options, "options")
			}
			s := &storage{key: this, name: r.String(""), fallback: jsbind.Get(options, "defaultValue")}
			if name := jsbind.Get(options, "name"); !jsbind.IsUndefined(name) {
				s.name = r.String(name.String())
			}
			jsbind.Attach(this, s)
		},
	})
	run := func(s *storage, store, callback jsbind.Value, args []jsbind.Value) jsbind.Value {
		fn := r.CheckFunc(callback, "callback")
		before := r.CurrentContext()
		inside := before.With(s.key, store)
		r.SetContext(inside)
		defer func() {
			// What the callback entered in other storages outlasts it.
			if r.CurrentContext() != inside {
				before = r.CurrentContext().With(s.key, before.Get(s.key))
			}
			r.SetContext(before)
		}()
		return fn.Call(jsbind.Null, args...)
	}

	class.Getter("name", func(s *storage) jsbind.Value { return s.name })
	class.Method("getStore", 0, func(s *storage, _ jsbind.Call) jsbind.Value {
		if store := r.CurrentContext().Get(s.key); store != nil {
			return store
		}
		return s.fallback
	})
	class.Method("run", 2, func(s *storage, c jsbind.Call) jsbind.Value {
		return run(s, c.Argument(0), c.Argument(1), jsbind.Rest(c, 2))
	})
	class.Method("exit", 1, func(s *storage, c jsbind.Call) jsbind.Value {
		return run(s, jsbind.Undefined, c.Argument(0), jsbind.Rest(c, 1))
	})
	class.Method("enterWith", 1, func(s *storage, c jsbind.Call) jsbind.Value {
		r.SetContext(r.CurrentContext().With(s.key, c.Argument(0)))
		return nil
	})
	class.Method("disable", 0, func(s *storage, _ jsbind.Call) jsbind.Value {
		r.SetContext(r.CurrentContext().With(s.key, nil))
		return nil
	})

	r.Method(class.Constructor, "bind", 1, func(c jsbind.Call) jsbind.Value {
		return m.bind(m.snapshot(), c.Argument(0), jsbind.Undefined)
	})
	r.Method(class.Constructor, "snapshot", 0, func(jsbind.Call) jsbind.Value {
		saved := m.snapshot()
		return r.NewFunction("bound", 1, func(c jsbind.Call) jsbind.Value {
			return m.runIn(saved, r.CheckFunc(c.Argument(0), "fn"), jsbind.Undefined, jsbind.Rest(c, 1))
		})
	})
	return class.Constructor
}
