package cluster

import (
	"slices"
	"strconv"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
)

// A primary is the module's state in the process that forks.
type primary struct {
	cluster
	policy  int // zero until the first setupPrimary fixes it
	lastID  int
	workers []*worker
	sockets map[place]*socket
	leases  map[leaseID]*lease
	// whenEmpty holds the callbacks of cluster.disconnect.
	whenEmpty []jsbind.Func
	connected int // how many workers, listed or not, still have a channel
}

func (p *primary) setup(r *jsbind.Realm) {
	p.cluster.setup(r, true)
	p.sockets, p.leases = map[place]*socket{}, map[leaseID]*lease{}
	policy := scheduleRoundRobin
	if r.Host.Env.Get("NODE_CLUSTER_SCHED_POLICY") == "none" {
		policy = scheduleNone
	}
	jsbind.Define(p.Object, "workers", r.NewObject())
	jsbind.Define(p.Object, "settings", r.NewObject())
	jsbind.Define(p.Object, "SCHED_NONE", r.Int(scheduleNone))
	jsbind.Define(p.Object, "SCHED_RR", r.Int(scheduleRoundRobin))
	jsbind.Define(p.Object, "schedulingPolicy", r.Int(policy))
	jsbind.Define(p.Object, "setupMaster", r.Method(p.Object, "setupPrimary", 1, func(c jsbind.Call) jsbind.Value {
		p.configure(c.Argument(0))
		return jsbind.Undefined
	}))
	r.Method(p.Object, "fork", 1, func(c jsbind.Call) jsbind.Value { return p.fork(c.Argument(0)).Object })
	r.Method(p.Object, "disconnect", 1, p.disconnectAll)
}

// merge is { ...first, ...second }.
func merge(r *jsbind.Realm, sources ...jsbind.Value) *jsbind.Object {
	return r.Invoke(r.Intrinsic("Object"), "assign", slices.Insert(sources, 0, jsbind.Value(r.NewObject()))...).ToObject(r.VM)
}

func (p *primary) configure(options jsbind.Value) *jsbind.Object {
	r, defaults := p.Realm, p.Realm.NewObject()
	argv := jsbind.Get(process.Object(r), "argv").ToObject(r.VM)
	jsbind.Define(defaults, "args", r.Invoke(argv, "slice", r.Int(2)))
	jsbind.Define(defaults, "exec", jsbind.Get(argv, "1"))
	jsbind.Define(defaults, "execArgv", jsbind.Get(process.Object(r), "execArgv"))
	jsbind.Define(defaults, "silent", r.Bool(false))
	settings := merge(r, defaults, jsbind.Get(p.Object, "settings"), options)
	jsbind.Set(p.Object, "settings", settings)
	if p.policy == 0 {
		p.policy = r.CheckInt(jsbind.Get(p.Object, "schedulingPolicy"), "cluster.schedulingPolicy", scheduleNone, scheduleRoundRobin)
	}
	r.NextTick(func() { p.Emit("setup", settings) })
	return settings
}

func (p *primary) fork(env jsbind.Value) *worker {
	r, settings := p.Realm, p.configure(jsbind.Undefined)
	p.lastID++
	id, options := p.lastID, r.NewObject()
	for _, name := range []string{"cwd", "execArgv", "gid", "serialization", "silent", "stdio", "uid", "windowsHide"} {
		jsbind.Define(options, name, jsbind.Get(settings, name))
	}
	variables := merge(r, jsbind.Get(process.Object(r), "env"), env)
	jsbind.Define(variables, idVariable, r.String(strconv.Itoa(id)))
	jsbind.Define(options, "env", variables)
	child := r.Invoke(r.Require("child_process").ToObject(r.VM), "fork",
		jsbind.Get(settings, "exec"), jsbind.Get(settings, "args"), options).ToObject(r.VM)

	w := p.newWorker(id, "none", child)
	w.disconnect = func() {
		w.setLeaving(true)
		w.send(message{Action: actDisconnect}, noDescriptor)
		p.releaseAll(w)
		p.forget(w)
	}
	w.kill = func(signal jsbind.Value) {
		if !signal.ToBoolean() {
			signal = r.String("SIGTERM")
		}
		r.Invoke(child, "kill", signal)
	}
	p.watch(w, child)
	p.connected++
	p.workers = append(p.workers, w)
	jsbind.Set(p.table(), strconv.Itoa(id), w.Object)
	r.NextTick(func() { p.Emit("fork", w.Object) })
	return w
}

// table returns cluster.workers.
func (p *primary) table() *jsbind.Object { return jsbind.Get(p.Object, "workers").ToObject(p.Realm.VM) }

// announce emits an event on a worker and then on the module.
func (p *primary) announce(w *worker, state, event string, args ...jsbind.Value) {
	w.setState(state)
	w.Emit(event, args...)
	p.Emit(event, append([]jsbind.Value{w.Object}, args...)...)
}

func (p *primary) watch(w *worker, child *jsbind.Object) {
	r := p.Realm
	ended := func(other bool) {
		p.releaseAll(w)
		if other {
			p.forget(w)
			p.reportIfEmpty()
		}
		w.setLeaving(w.leaving())
	}
	events.On(r, w.Object, "message", func(args []jsbind.Value) {
		p.Emit("message", append([]jsbind.Value{w.Object}, args...)...)
	})
	events.Once(r, child, "exit", func(args []jsbind.Value) {
		ended(!w.connected())
		p.announce(w, "dead", "exit", slices.Clone(args)...)
	})
	events.Once(r, child, "disconnect", func([]jsbind.Value) {
		p.connected--
		ended(w.dead())
		p.announce(w, "disconnected", "disconnect")
		p.reportIfEmpty()
	})
	receive(r, child, func(m message, _ int) {
		switch m.Action {
		case actOnline:
			p.announce(w, "online", "online")
		case actBind:
			p.bind(w, m)
		case actListening:
			p.announce(w, "listening", "listening", describe(r, m))
		case actTaken:
			if held := p.leases[leaseID{w, m.Lease}]; held != nil {
				held.answered(m.Refused)
			}
		case actRelease:
			p.release(leaseID{w, m.Lease})
		case actLeave:
			w.setLeaving(true)
			w.send(message{Action: actFarewell}, noDescriptor)
		default:
		}
	})
}

// describe makes the argument of the listening event.
func describe(r *jsbind.Realm, m message) jsbind.Value {
	kind, address, port := r.Int(4), jsbind.Null, int(m.Address.Port())
	if m.Place.Address.IsValid() {
		address = r.String(m.Place.Address.String())
	}
	switch {
	case m.Place.Path != "":
		kind, address, port = r.Int(-1), r.String(m.Place.Path), -1
	case m.Place.Datagrams != "":
		kind = r.String(m.Place.Datagrams)
	case m.Place.Address.Is6():
		kind = r.Int(6)
	}
	info := r.NewObject()
	jsbind.Define(info, "addressType", kind)
	jsbind.Define(info, "address", address)
	jsbind.Define(info, "port", r.Int(port))
	jsbind.Define(info, "fd", jsbind.Undefined)
	if m.Place.Inherited {
		jsbind.Define(info, "fd", r.Int(m.Place.FD))
	}
	return info
}

// forget takes a worker out of cluster.workers.
func (p *primary) forget(w *worker) {
	p.workers = slices.DeleteFunc(p.workers, func(other *worker) bool { return other == w })
	p.Realm.Check(p.table().Delete(jsbind.Get(w.Object, "id").String()))
}

func (p *primary) reportIfEmpty() {
	if len(p.workers) == 0 && p.connected == 0 {
		waiting := p.whenEmpty
		p.whenEmpty = nil
		for _, callback := range waiting {
			callback.Call(jsbind.Undefined)
		}
	}
}

// disconnectAll's callback waits for the workers to be gone, not just told to go.
func (p *primary) disconnectAll(c jsbind.Call) jsbind.Value {
	if callback, ok := jsbind.AsFunc(c.Argument(0)); ok {
		p.whenEmpty = append(p.whenEmpty, callback)
	}
	if len(p.workers) == 0 {
		p.Realm.NextTick(p.reportIfEmpty)
	}
	for _, w := range slices.Clone(p.workers) {
		if w.connected() {
			p.Realm.Invoke(w.Object, "disconnect")
		}
	}
	return jsbind.Undefined
}
