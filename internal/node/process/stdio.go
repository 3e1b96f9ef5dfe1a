package process

import (
	"cmp"

	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

func (p *process) addStdio() {
	r := p.Realm
	p.addStdin()
	for _, fd := range []int{Stdout, Stderr} {
		r.Lazy(p.Object, stdioNames[fd], func() jsbind.Value {
			if _, relayed := r.Host.Stdout.(stdio.Relay); !relayed {
				p.stdio[fd] = cmp.Or(newPipeOutput(r, fd), p.newTerminalOutput(fd))
			}
			if p.stdio[fd] == nil {
				p.stdio[fd] = newOutput(r, fd)
			}
			return p.stdio[fd]
		})
	}
}

// makeStandard turns a socket into a standard stream, which cannot be closed.
func makeStandard(r *jsbind.Realm, socket *jsbind.Object, standard int) *jsbind.Object {
	jsbind.Define(socket, "fd", r.Int(standard))
	jsbind.Define(socket, "_isStdio", r.Bool(true))
	jsbind.DefineHidden(socket, "_destroy", r.NewFunction("_destroy", 2, func(c jsbind.Call) jsbind.Value {
		r.CheckFunc(c.Argument(1), "callback").Call(jsbind.Undefined, c.Argument(0))
		stream.Of(socket).Undestroy()
		if !stream.Of(socket).EmitClose {
			r.NextTick(func() { r.Invoke(socket, "emit", r.String("close")) })
		}
		return jsbind.Undefined
	}))
	return socket
}

// output is a standard stream that writes synchronously and cannot be closed.
type output struct {
	*stream.Stream
	fd int
}

func newOutput(r *jsbind.Realm, fd int) *jsbind.Object {
	class := jsbind.NewClass[output](r, jsbind.ClassSpec{Name: "SyncWriteStream", Parent: stream.Class(r, "Writable")})
	stream.Implement[*output](r, class.Prototype)
	object := r.CreateObject(class.Prototype)
	o := &output{fd: fd}
	o.Stream = stream.NewWritable(r, object, nil, o)
	o.AddOwnFields()
	jsbind.Define(object, "fd", r.Int(fd))
	jsbind.Define(object, "_isStdio", r.Bool(true))
	return object
}

func (o *output) OnWrite(chunks []stream.Chunk, done stream.Done) {
	for _, chunk := range chunks {
		if err := stdio.Write(o.Realm, o.fd, chunk.Bytes()); err != nil {
			done(o.Realm.ErrorValue(err))
			return
		}
	}
	done(nil)
}

func (o *output) OnDestroy(err jsbind.Value, done stream.Done) {
	done(err)
	o.Undestroy()
}
