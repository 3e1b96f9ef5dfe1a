package worker

import (
	_ "embed"

	"github.com/gonode/gonode/internal/web/clone"
	"github.com/gonode/gonode/jsbind"
)

var (
	//go:embed port.js
	portSource string
	portScript = jsbind.NewScript("node:internal/message_port", portSource)
)

// portClasses is kept apart from the module, since a Worker needs none of it.
type portClasses struct {
	script  *jsbind.Object
	deliver jsbind.Func
	port    *jsbind.Class[port]
}

func portClassesOf(r *jsbind.Realm) *portClasses { return jsbind.Shared(r, (*portClasses).setup) }

// A port is the state of a MessagePort.
type port struct {
	mailbox
	object   *jsbind.Object
	finished bool // whether close has been emitted
}

// portFor returns the MessagePort of an end that has come to this realm.
func (m *module) portFor(e *end) *jsbind.Object {
	if e.port != nil {
		return e.port.object
	}
	r, classes := m.r, portClassesOf(m.r)
	p := new(port)
	listening := r.NewFunc(func(c jsbind.Call) jsbind.Value {
		p.setListening(c.Argument(0).ToBoolean())
		return nil
	})
	p.object = r.Invoke(classes.script, "createTarget", classes.port.Constructor, listening.Object).ToObject(r.VM)
	jsbind.Attach(p.object, p)
	p.deliver = classes.deliverTo(r, p.object)
	p.closed = func() {
		p.finished = true
		p.deliver("close", jsbind.Undefined, nil)
	}
	p.open(m, e, p.object)
	e.port = p
	return p.object
}

func (classes *portClasses) deliverTo(r *jsbind.Realm, target *jsbind.Object) func(string, jsbind.Value, []jsbind.Value) {
	return func(event string, data jsbind.Value, ports []jsbind.Value) {
		list := jsbind.Undefined
		if len(ports) > 0 {
			list = r.NewArray(ports...)
		}
		classes.deliver.Call(jsbind.Undefined, target, r.String(event), data, list)
	}
}

// TransferProblem implements clone.TransferChecker.
func (p *port) TransferProblem() string {
	if !p.isOpen() {
		return "MessagePort in transfer list is already detached"
	}
	return ""
}

// Transfer implements clone.Transferable.
func (p *port) Transfer() clone.Builder {
	e := p.release()
	p.close()
	return func(r *jsbind.Realm) *jsbind.Object { return moduleOf(r).portFor(e) }
}

func (classes *portClasses) setup(r *jsbind.Realm) {
	m := moduleOf(r)
	native := r.NewObject()
	r.Method(native, "subscribe", 2, m.subscribe)
	r.Method(native, "entangle", 1, func(c jsbind.Call) jsbind.Value {
		first, second := newPair()
		jsbind.Define(c.Argument(0).ToObject(r.VM), "port1", m.portFor(first))
		jsbind.Define(c.Argument(0).ToObject(r.VM), "port2", m.portFor(second))
		return nil
	})
	classes.script = portScript.Run(r, native).ToObject(r.VM)
	classes.deliver, _ = jsbind.AsFunc(classes.script.Get("deliver"))
	classes.definePort(r)
}

func (classes *portClasses) definePort(r *jsbind.Realm) {
	class := jsbind.NewClass[port](r, jsbind.ClassSpec{
		Name: "MessagePort", Parent: classes.script.Get("NodeEventTarget").ToObject(r.VM),
		Init: func(*jsbind.Object, jsbind.Call) {
			panic(r.TypeError("ERR_CONSTRUCT_CALL_INVALID", "Illegal constructor"))
		},
	})
	classes.port = class
	action := func(name string, act func(*port, jsbind.Call)) {
		class.Method(name, 0, func(p *port, c jsbind.Call) jsbind.Value {
			act(p, c)
			return jsbind.Undefined
		})
	}
	action("postMessage", func(p *port, c jsbind.Call) {
		if len(c.Arguments) == 0 {
			panic(r.TypeError("ERR_MISSING_ARGS", "Not enough arguments to MessagePort.postMessage()"))
		}
		p.post(c.Argument(0), transferList(r, c.Argument(1)))
	})
	action("start", func(p *port, _ jsbind.Call) { p.start() })
	action("ref", func(p *port, _ jsbind.Call) { p.handle.Ref() })
	action("unref", func(p *port, _ jsbind.Call) { p.handle.Unref() })
	action("close", func(p *port, c jsbind.Call) {
		if jsbind.IsFunction(c.Argument(0)) {
			r.Invoke(p.object, "once", r.String("close"), c.Argument(0))
		}
		p.close()
	})
	class.Method("hasRef", 0, func(p *port, _ jsbind.Call) jsbind.Value { return r.Bool(p.hasRef()) })

	r.Invoke(classes.script, "defineMembers", class.Prototype, r.NewFunc(func(c jsbind.Call) jsbind.Value {
		p, fields := class.Self(c.Argument(0)), r.NewObject()
		jsbind.Define(fields, "active", r.Bool(p.isOpen()))
		jsbind.Define(fields, "refed", r.Bool(p.hasRef()))
		return fields
	}).Object)
}

func (p *port) hasRef() bool { return !p.finished && p.handle.HasRef() }

// A subscription is the state of a BroadcastChannel.
type subscription struct{ mailbox }

// subscribe takes a name and a BroadcastChannel, and returns the functions behind
// that one's methods.
func (m *module) subscribe(c jsbind.Call) jsbind.Value {
	r, name, target := m.r, c.Argument(0).String(), c.Argument(1).ToObject(m.r.VM)
	s := new(subscription)
	s.deliver = portClassesOf(r).deliverTo(r, target)
	s.open(m, m.family.join(name), target)
	s.setListening(true)
	jsbind.Attach(target, s)

	link := r.NewObject()
	r.Method(link, "isOpen", 0, func(jsbind.Call) jsbind.Value { return r.Bool(s.isOpen()) })
	r.Method(link, "post", 1, func(c jsbind.Call) jsbind.Value {
		s.post(c.Argument(0), nil)
		return nil
	})
	r.Method(link, "setRef", 1, func(c jsbind.Call) jsbind.Value {
		setRef(s.handle, c.Argument(0).ToBoolean())
		return nil
	})
	r.Method(link, "close", 0, func(jsbind.Call) jsbind.Value {
		if s.isOpen() {
			m.family.leave(name, s.release())
			s.close()
		}
		return nil
	})
	return link
}

// moveMessagePortToContext reports a script's own mistakes ahead of our lack.
func (m *module) moveMessagePortToContext(c jsbind.Call) jsbind.Value {
	if p := jsbind.StateOf[port](c.Argument(0)); p == nil {
		panic(notAPort(m.r))
	} else if !p.isOpen() {
		panic(m.r.Error("ERR_CLOSED_MESSAGE_PORT", "Cannot send data on closed MessagePort"))
	}
	panic(m.r.Unsupported("worker_threads.moveMessagePortToContext"))
}

func notAPort(r *jsbind.Realm) jsbind.Value {
	return r.TypeError("ERR_INVALID_ARG_TYPE", `The "port" argument must be a MessagePort instance`)
}

func (m *module) receiveMessageOnPort(c jsbind.Call) jsbind.Value {
	var box *mailbox
	if p := jsbind.StateOf[port](c.Argument(0)); p != nil {
		box = &p.mailbox
	} else if s := jsbind.StateOf[subscription](c.Argument(0)); s != nil {
		box = &s.mailbox
	} else {
		panic(notAPort(m.r))
	}
	if box.end == nil {
		return jsbind.Undefined
	}
	message, ok := box.end.take()
	if !ok {
		return jsbind.Undefined
	}
	box.end.watch(box) // That may have been the last before a hang-up.
	data, _ := m.unseal(message)
	result := m.r.NewObject()
	jsbind.Define(result, "message", data)
	return result
}
