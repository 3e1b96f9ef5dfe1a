package fs

import (
	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/internal/node/url"
	"github.com/gonode/gonode/jsbind"
)

// A fileStream is what ReadStream and WriteStream share: opening and closing.
//
// Its descriptor, path and position are ordinary properties, and it reaches the
// file through the functions of a script-visible object, because packages such as
// graceful-fs and memfs replace both.
type fileStream struct {
	*stream.Stream
	m *module
	// operations is node:fs, the fs option, or an adapter for a FileHandle.
	operations *jsbind.Object
	flush      bool

	// While a read or write is in flight the descriptor must stay open, so a
	// destroy waits in afterTransfer.
	transferring  bool
	afterTransfer stream.Done
}

type streamClasses struct {
	read  *jsbind.Class[readStream]
	write *jsbind.Class[writeStream]
	// The prototypes' own open methods, to tell whether a script has replaced one.
	openRead, openWrite value
}

func streamClassesOf(r *jsbind.Realm) *streamClasses {
	return jsbind.Shared(r, func(classes *streamClasses, r *jsbind.Realm) {
		classes.read, classes.write = newReadStreamClass(r), newWriteStreamClass(r)
		classes.openRead = addStreamMembers(r, classes.read.Prototype, "ReadStream")
		classes.openWrite = addStreamMembers(r, classes.write.Prototype, "WriteStream")
	})
}

func (m *module) addStreams(exports *jsbind.Object) {
	r := m.r
	for name, constructor := range map[string]func() value{
		"ReadStream":  func() value { return streamClassesOf(r).read.Constructor },
		"WriteStream": func() value { return streamClassesOf(r).write.Constructor },
	} {
		r.Lazy(exports, name, constructor)
		r.Lazy(exports, "File"+name, constructor)
		// Scripts call these with new as well.
		create := r.VM.ToValue(func(c goja.ConstructorCall) *jsbind.Object { return r.Construct(exports.Get(name), c.Arguments...) })
		r.Check(create.(*jsbind.Object).DefineDataProperty("name", r.String("create"+name), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE))
		jsbind.Define(exports, "create"+name, create)
	}
}

type streamStarter = func(m *module, this *jsbind.Object, path value, o options)

// newStreamClass makes a class whose constructor takes a path and options.
func newStreamClass[T any](r *jsbind.Realm, name, parent string, start streamStarter) *jsbind.Class[T] {
	class := jsbind.NewClass[T](r, jsbind.ClassSpec{
		Name: name, Length: 2, Parent: stream.Class(r, parent),
		Init: func(this *jsbind.Object, c call) {
			m := moduleOf(r)
			start(m, this, c.Argument(0), m.options(c.Argument(1)))
		},
	})
	stream.Implement[*T](r, class.Prototype)
	return class
}

func addStreamMembers(r *jsbind.Realm, prototype *jsbind.Object, class string) (open value) {
	self := func(this value) *stream.Stream {
		s := stream.Of(this)
		if s == nil {
			panic(r.TypeError("ERR_INVALID_THIS", `Value of "this" must be of type %s`, class))
		}
		return s
	}
	r.HiddenAccessor(prototype, "autoClose",
		func(this value) value { return r.Bool(self(this).AutoDestroy) },
		func(this, enable value) { self(this).AutoDestroy = enable.ToBoolean() })
	r.HiddenAccessor(prototype, "pending", func(this value) value { return r.Bool(goja.IsNull(jsbind.Get(this, "fd"))) }, nil)

	return r.Method(prototype, "open", 0, func(call) value {
		r.Deprecate("DEP0135", class+".prototype.open() is deprecated")
		return jsbind.Undefined
	})
}

// configure applies the options that both directions share. It returns the ones
// for the stream's base class.
func (f *fileStream) configure(this *jsbind.Object, path value, o *options, defaultFlags string) *jsbind.Object {
	m, r := f.m, f.m.r
	f.operations = r.Require("fs").(*jsbind.Object)
	if custom, ok := o.get("fs").(*jsbind.Object); ok {
		f.operations = custom
	}

	if fd := o.get("fd"); jsbind.IsNullish(fd) {
		f.require("open")
		if text := PathText(r, path, "path"); url.Is(path) {
			path = r.String(text)
		}
		jsbind.Define(this, "fd", jsbind.Null)
		jsbind.Define(this, "path", path)
		jsbind.Define(this, "flags", orDefault(o.get("flags"), r.String(defaultFlags)))
		jsbind.Define(this, "mode", orDefault(o.get("mode"), r.Int(defaultFileMode)))
	} else {
		jsbind.Define(this, "fd", r.Int(m.descriptorNumber(f.adopt(this, fd, o))))
	}

	start := o.get("start")
	if !jsbind.IsUndefined(start) {
		r.CheckInt(start, "start", 0, jsbind.MaxSafeInteger)
	}
	jsbind.Define(this, "start", start)
	jsbind.Define(this, "pos", start)

	inherited, _ := o.object.(*jsbind.Object)
	base := r.CreateObject(inherited)
	// An aborted signal destroys at once, so it is applied when the stream is whole.
	jsbind.Define(base, "signal", jsbind.Undefined)
	autoClose := orDefault(o.get("autoClose"), r.Bool(true))
	jsbind.Define(base, "autoDestroy", r.Bool(autoClose.ToBoolean()))
	if autoClose.ToBoolean() {
		f.require("close")
	}
	return base
}

// become completes the stream, given its base class's state.
func (f *fileStream) become(base *stream.Stream, o *options) {
	f.Stream = base
	f.AddOwnFields()
	if o.signal != nil {
		stream.AddAbortSignal(f.m.r, o.signal, f.Object)
	}
}

func orDefault(v, fallback value) value {
	if jsbind.IsUndefined(v) {
		return fallback
	}
	return v
}

func (f *fileStream) require(operation string) {
	f.m.r.CheckFunc(jsbind.Get(f.operations, operation), "options.fs."+operation)
}

// adopt accepts the fd option, and returns the descriptor's number.
func (f *fileStream) adopt(this *jsbind.Object, fd value, o *options) value {
	r := f.m.r
	if goja.IsNumber(fd) {
		return fd
	}
	handle := jsbind.StateOf[fileHandle](fd)
	switch {
	case handle == nil:
		panic(r.InvalidArgType("options.fd", fd, "number", "FileHandle"))
	case o.get("fs").ToBoolean():
		panic(r.Error("ERR_METHOD_NOT_IMPLEMENTED", "The FileHandle with fs method is not implemented"))
	}

	// Closing the handle closes the stream, and waits for that.
	release := r.NewFunction("release", 0, func(call) value {
		handle.users--
		handle.closeIfUnused()
		return jsbind.Undefined
	})
	f.operations = handleClassOf(r).callGlue(r, "operationsOf", fd, release).(*jsbind.Object)
	number := r.Int(f.m.descriptorNumber(r.Int(int(handle.file))))
	handle.users++
	events.On(r, handle.Object, "close", func([]value) { r.Invoke(this, "close") })
	return number
}

func (f *fileStream) get(name string) value { return jsbind.Get(f.Object, name) }

// add increases a numeric property, unless it is undefined.
func (f *fileStream) add(name string, count int) {
	if current := f.get(name); !jsbind.IsUndefined(current) {
		jsbind.Set(f.Object, name, f.m.r.Number(current.ToFloat()+float64(count)))
	}
}

// callback makes an error-first callback. A nil failure means none.
func (f *fileStream) callback(done outcome) value {
	return f.m.r.NewFunc(func(c call) value {
		done(stream.AsError(c.Argument(0)), c.Argument(1))
		return jsbind.Undefined
	}).Object
}

// OnConstruct opens the file.
func (f *fileStream) OnConstruct(done stream.Done) {
	r, classes := f.m.r, streamClassesOf(f.m.r)
	if goja.IsNumber(f.get("fd")) {
		done(nil)
		return
	}
	if open := f.get("open"); open != classes.openRead && open != classes.openWrite {
		f.openByScript(done)
		return
	}

	r.Invoke(f.operations, "open", f.get("path"), f.get("flags"), f.get("mode"), f.callback(func(failure, fd value) {
		if failure != nil {
			done(failure)
			return
		}
		jsbind.Set(f.Object, "fd", fd)
		done(nil)
		f.Emit("open", fd)
		f.Emit("ready")
	}))
}

// openByScript calls a replaced open method, which tells how it went only by
// emitting open or error.
func (f *fileStream) openByScript(done stream.Done) {
	r := f.m.r
	emit := r.CheckFunc(f.get("emit"), "emit")
	jsbind.DefineHidden(f.Object, "emit", r.NewFunction("emit", 1, func(c call) value {
		switch c.Argument(0).String() {
		case "error":
			jsbind.DefineHidden(f.Object, "emit", emit.Object)
			done(c.Argument(1))
			return r.Bool(true)
		case "open":
			jsbind.DefineHidden(f.Object, "emit", emit.Object)
			done(nil)
		}
		return emit.Call(c.This, c.Arguments...)
	}))
	r.Invoke(f.Object, "open")
}

// endTransfer reports whether the stream should go on after a read or write.
func (f *fileStream) endTransfer(failure value) bool {
	f.transferring = false
	if resume := f.afterTransfer; resume != nil {
		f.afterTransfer = nil
		resume(failure)
	}
	return !f.Destroyed()
}

// OnDestroy closes the file.
func (f *fileStream) OnDestroy(err value, done stream.Done) {
	r := f.m.r
	keepFirst := func(failure value) {
		if err == nil {
			err = failure
		}
	}
	if f.transferring {
		f.afterTransfer = func(failure value) {
			keepFirst(failure)
			f.OnDestroy(err, done)
		}
		return
	}

	fd := f.get("fd")
	if !goja.IsNumber(fd) {
		done(err)
		return
	}
	closeFile := func(failure, _ value) {
		keepFirst(failure)
		r.Invoke(f.operations, "close", fd, f.callback(func(failure, _ value) {
			keepFirst(failure)
			done(err)
		}))
		jsbind.Set(f.Object, "fd", jsbind.Null)
	}
	if f.flush {
		r.Invoke(f.operations, "fsync", fd, f.callback(closeFile))
	} else {
		closeFile(nil, nil)
	}
}
