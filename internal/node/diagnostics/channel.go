// Package diagnostics is node:diagnostics_channel. Other modules publish with
//
//	if channel := diagnostics.Active(r, name); channel != nil {
//		channel.Publish(message)
//	}
//
// which costs one map look-up while nothing has loaded the module.
package diagnostics

import (
	_ "embed"
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/jsbind"
)

//go:embed tracing.js
var tracingSource string

var tracingScript = jsbind.NewScript("node:diagnostics_channel", tracingSource)

// A Channel is a named channel. Its lists are replaced, never changed in place,
// so that a subscriber may unsubscribe during a publish.
type Channel struct {
	realm       *jsbind.Realm
	object      *jsbind.Object
	name        jsbind.Value
	subscribers []jsbind.Func
	stores      []boundStore
}

type boundStore struct {
	store     *jsbind.Object
	transform jsbind.Func
}

// A channelKey is a string or a symbol.
type channelKey struct {
	name   string
	symbol *goja.Symbol
}

type registry struct {
	*jsbind.Realm
	class    *jsbind.Class[Channel]
	channels map[channelKey]*Channel
}

// Active returns the named channel if it has subscribers, and otherwise nil.
func Active(r *jsbind.Realm, name string) *Channel {
	if known := jsbind.Existing[registry](r); known != nil {
		if channel := known.channels[channelKey{name: name}]; channel.active() {
			return channel
		}
	}
	return nil
}

func (ch *Channel) active() bool {
	return ch != nil && len(ch.subscribers)+len(ch.stores) > 0
}

// Publish calls the subscribers. What they throw is reported as uncaught.
func (ch *Channel) Publish(message jsbind.Value) {
	for _, subscriber := range ch.subscribers {
		ch.guard(func() { subscriber.Call(jsbind.Undefined, message, ch.name) })
	}
}

func (ch *Channel) guard(f func()) (completed bool) {
	thrown := ch.realm.Try(f)
	if thrown != nil {
		ch.realm.NextTick(func() { panic(thrown) })
	}
	return thrown == nil
}

// Module builds node:diagnostics_channel.
func Module(r *jsbind.Realm) jsbind.Value {
	known, exports := jsbind.Shared(r, (*registry).setup), r.NewObject()
	r.Method(exports, "channel", 1, func(c jsbind.Call) jsbind.Value { return known.channel(c.Argument(0)).object })
	r.Method(exports, "hasSubscribers", 1, func(c jsbind.Call) jsbind.Value {
		return r.Bool(known.channels[keyOf(c.Argument(0))].active())
	})
	for _, name := range [...]string{"subscribe", "unsubscribe"} {
		r.Method(exports, name, 2, func(c jsbind.Call) jsbind.Value {
			return r.Invoke(known.channel(c.Argument(0)).object, name, c.Argument(1))
		})
	}
	r.Lazy(exports, "tracingChannel", func() jsbind.Value { return tracingScript.Run(r, exports) })
	jsbind.Define(exports, "Channel", known.class.Constructor)
	return exports
}

func keyOf(name jsbind.Value) channelKey {
	if symbol, ok := name.(*goja.Symbol); ok {
		return channelKey{symbol: symbol}
	}
	return channelKey{name: name.String()}
}

func (known *registry) channel(name jsbind.Value) *Channel {
	if kind := jsbind.TypeOf(name); kind != "string" && kind != "symbol" {
		panic(known.InvalidArgType("channel", name, "string", "symbol"))
	}
	if known.channels[keyOf(name)] == nil {
		known.Construct(known.class.Constructor, name)
	}
	return known.channels[keyOf(name)]
}

func (known *registry) setup(r *jsbind.Realm) {
	known.Realm, known.channels = r, map[channelKey]*Channel{}
	class := jsbind.NewClass[Channel](r, jsbind.ClassSpec{
		Name: "Channel", Length: 1, Style: jsbind.Modern,
		Init: func(this *jsbind.Object, c jsbind.Call) {
			channel := &Channel{realm: r, object: this, name: c.Argument(0)}
			jsbind.Attach(this, channel)
			jsbind.Define(this, "name", channel.name)
			known.channels[keyOf(channel.name)] = channel
		},
	})
	known.class = class
	class.Getter("hasSubscribers", func(ch *Channel) jsbind.Value { return r.Bool(ch.active()) })
	class.Method("subscribe", 1, func(ch *Channel, c jsbind.Call) jsbind.Value {
		ch.subscribers = append(slices.Clip(ch.subscribers), r.CheckFunc(c.Argument(0), "subscription"))
		return nil
	})
	class.Method("unsubscribe", 1, func(ch *Channel, c jsbind.Call) jsbind.Value {
		at := slices.IndexFunc(ch.subscribers, func(f jsbind.Func) bool { return c.Argument(0) == f.Object })
		if at >= 0 {
			ch.subscribers = slices.Delete(slices.Clone(ch.subscribers), at, at+1)
		}
		return r.Bool(at >= 0)
	})
	class.Method("publish", 1, func(ch *Channel, c jsbind.Call) jsbind.Value {
		ch.Publish(c.Argument(0))
		return nil
	})
	class.Method("bindStore", 2, func(ch *Channel, c jsbind.Call) jsbind.Value {
		transform, _ := jsbind.AsFunc(c.Argument(1))
		ch.unbind(c.Argument(0))
		ch.stores = append(ch.stores, boundStore{r.CheckObject(c.Argument(0), "store"), transform})
		return nil
	})
	class.Method("unbindStore", 1, func(ch *Channel, c jsbind.Call) jsbind.Value { return r.Bool(ch.unbind(c.Argument(0))) })
	class.Method("runStores", 3, func(ch *Channel, c jsbind.Call) jsbind.Value {
		message, fn, this := c.Argument(0), r.CheckFunc(c.Argument(1), "fn"), c.Argument(2)
		args := slices.Clone(jsbind.Rest(c, 3))
		return ch.runStores(ch.stores, message, func() jsbind.Value { return fn.Call(this, args...) })
	})
}

func (ch *Channel) unbind(store jsbind.Value) bool {
	before := len(ch.stores)
	ch.stores = slices.DeleteFunc(slices.Clone(ch.stores), func(bound boundStore) bool { return store == bound.store })
	return len(ch.stores) < before
}

// runStores publishes and runs body inside each of the stores, the last outermost.
func (ch *Channel) runStores(stores []boundStore, message jsbind.Value, body func() jsbind.Value) jsbind.Value {
	if len(stores) == 0 {
		ch.Publish(message)
		return body()
	}
	bound, context := stores[len(stores)-1], message
	inner := func(jsbind.Call) jsbind.Value { return ch.runStores(stores[:len(stores)-1], message, body) }
	if bound.transform.Valid() && !ch.guard(func() { context = bound.transform.Call(jsbind.Undefined, message) }) {
		return inner(jsbind.Call{})
	}
	return ch.realm.Invoke(bound.store, "run", context, ch.realm.NewFunc(inner).Object)
}
