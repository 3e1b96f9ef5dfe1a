package convert

import (
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"reflect"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
)

// narrowed returns a value with only the stream methods of its declared type.
func narrowed(v reflect.Value) any {
	value := v.Interface()
	if value == nil {
		return nil
	}
	switch v.Type() {
	case reflect.TypeFor[io.Reader]():
		return struct{ io.Reader }{value.(io.Reader)}
	case reflect.TypeFor[io.ReadCloser]():
		return struct{ io.ReadCloser }{value.(io.ReadCloser)}
	case reflect.TypeFor[io.Writer]():
		return struct{ io.Writer }{value.(io.Writer)}
	case reflect.TypeFor[io.WriteCloser]():
		return struct{ io.WriteCloser }{value.(io.WriteCloser)}
	}
	return value
}

// hostStream is a Node stream on a Go reader or writer, whose calls block their
// own goroutines and never the loop.
type hostStream struct {
	*stream.Stream
	converter *Converter
	reader    io.Reader
	writer    io.Writer
	closer    io.Closer
	loan      *Loan
	writing   bool
	// keepOpen stops the close that the end of the runtime would bring.
	keepOpen func() bool
}

func (c *Converter) streamOf(value any) jsbind.Value {
	r, s := c.Realm, &hostStream{converter: c, loan: c.loan}
	s.reader, _ = value.(io.Reader)
	s.writer, _ = value.(io.Writer)
	s.closer, _ = value.(io.Closer)
	if s.closer != nil {
		s.keepOpen = context.AfterFunc(r.Host.Lifetime, func() { _ = s.closer.Close() })
	}
	// One that can be closed, such as a pipe, may not be read until the call has returned.
	if s.loan != nil && s.writer != nil && s.closer == nil {
		s.loan.writers = append(s.loan.writers, s)
		if response, ok := value.(http.ResponseWriter); ok {
			s.loan.response = response
		}
	}
	class, initialise := "Duplex", stream.NewDuplex
	if s.writer == nil {
		class, initialise = "Readable", stream.NewReadable
	} else if s.reader == nil {
		class, initialise = "Writable", stream.NewWritable
	}
	prototype := r.CreateObject(stream.Class(r, class).Get("prototype").(*jsbind.Object))
	stream.Implement[*hostStream](r, prototype)
	s.Stream = initialise(r, r.CreateObject(prototype), nil, s)
	return s.Object
}

func (s *hostStream) run(work func() error, done stream.Done) {
	s.converter.Go(func() error { return Recovering(work) }, func(err jsbind.Value) {
		if err != nil && s.loan.isRevoked() {
			// The script could not know that it had to listen, so this must not be uncaught.
			r := s.converter.Realm
			events.OnFunc(r, s.Object, "error", r.NewFunc(func(jsbind.Call) jsbind.Value { return nil }))
		}
		done(err)
	})
}

func (s *hostStream) OnRead(size int) {
	data, ended := make([]byte, size), false
	s.run(func() error {
		if s.loan.isRevoked() {
			return errRevoked
		}
		n, err := io.ReadAtLeast(s.reader, data, 1)
		data, ended = bytes.Clone(data[:n]), errors.Is(err, io.EOF)
		if ended {
			return nil
		}
		return err
	}, func(err jsbind.Value) {
		switch {
		case err != nil:
			s.Destroy(err)
		case ended:
			s.Readable.PushEnd()
		default:
			s.Readable.PushBytes(data)
		}
	})
}

func (s *hostStream) OnWrite(chunks []stream.Chunk, done stream.Done) {
	var data []byte
	for _, chunk := range chunks {
		data = chunk.Append(data)
	}
	s.writing = true
	s.run(func() error {
		return s.loan.use(func() error {
			_, err := s.writer.Write(data)
			return err
		})
	}, func(err jsbind.Value) {
		s.writing = false
		done(err) // This starts the next write, if there is one.
		s.loan.checkFlushed()
	})
}

func (s *hostStream) OnDestroy(err jsbind.Value, done stream.Done) {
	if s.closer == nil || !s.keepOpen() {
		done(err)
		return
	}
	s.run(s.closer.Close, func(failure jsbind.Value) {
		if err == nil {
			err = failure
		}
		done(err)
	})
}

// iteratorOf makes an async iterator that receives from a channel. It takes a value
// only when the script asks for one.
func (c *Converter) iteratorOf(channel reflect.Value) jsbind.Value {
	r, iterator, loan := c.Realm, c.Realm.NewObject(), c.loan
	open, stop := context.WithCancel(r.Host.Lifetime)
	cases := []reflect.SelectCase{
		{Dir: reflect.SelectRecv, Chan: channel},
		{Dir: reflect.SelectRecv, Chan: reflect.ValueOf(open.Done())},
	}

	var waiting []*jsbind.Deferred
	var receive func()
	receive = func() {
		var item reflect.Value
		received := false
		c.Go(func() error {
			if open.Err() == nil {
				_, item, received = reflect.Select(cases)
			}
			return nil
		}, func(jsbind.Value) {
			next := waiting[0]
			if !received {
				stop()
				next.Resolve(r.IteratorResult(jsbind.Undefined, true))
			} else if thrown := r.Try(func() { next.Resolve(r.IteratorResult(c.Result(item.Interface()), false)) }); thrown != nil {
				next.Reject(thrown)
			}
			waiting = waiting[1:]
			if len(waiting) > 0 {
				receive()
			}
		})
	}
	r.Method(iterator, "next", 0, func(jsbind.Call) jsbind.Value {
		loan.Check(r)
		next := r.NewDeferred()
		waiting = append(waiting, next)
		if len(waiting) == 1 {
			receive()
		}
		return next.Promise
	})
	r.Method(iterator, "return", 1, func(call jsbind.Call) jsbind.Value {
		stop()
		return r.Async(func(d *jsbind.Deferred) { d.Resolve(r.IteratorResult(call.Argument(0), true)) })
	})
	jsbind.DefineSymbol(iterator, goja.SymAsyncIterator, r.NewFunc(func(call jsbind.Call) jsbind.Value { return call.This }).Object)
	return iterator
}
