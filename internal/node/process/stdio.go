package process

import "github.com/gonode/gonode/jsbind"

func (p *process) addStdio() {
	r := p.Realm
	for _, fd := range []int{Stdout, Stderr} {
		r.Lazy(p.Object, stdioNames[fd], func() jsbind.Value {
			object := r.VM.NewObject()
			r.Method(object, "write", 1, func(c jsbind.Call) jsbind.Value {
				r.Check(Write(r, fd, []byte(c.Argument(0).String())))
				return r.Bool(true)
			})
			p.stdio[fd] = object
			return object
		})
	}
}
