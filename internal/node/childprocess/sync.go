package childprocess

import (
	"context"
	"syscall"
	"time"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/encoding"
	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/internal/node/stream"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// A syncRun is a child that runs to its end on a loop of its own, so that none of
// the script's callbacks can run meanwhile.
type syncRun struct {
	options    uv.ProcessOptions
	slots      []slot
	input      []byte
	timeout    time.Duration
	killSignal syscall.Signal
	// room is how many more bytes of output are allowed.
	room int

	process *uv.Process
	outputs [][]byte
	status  uv.ExitStatus
	// errno is why the child did not start, or was cut short.
	errno syscall.Errno
}

func (m *module) runSync(command *jsbind.Object) *jsbind.Object {
	r := m.r
	s := &syncRun{
		options:    processOptions(r, command),
		timeout:    time.Duration(m.timeout(command)) * time.Millisecond,
		room:       m.maxBuffer(command),
		killSignal: m.killSignal(command),
		slots:      parseStdio(r, jsbind.Get(command, "stdio")),
	}
	for _, each := range s.slots {
		if each.kind == messaging {
			panic(r.Error("ERR_IPC_SYNC_FORK", "IPC cannot be used with synchronous forks"))
		}
	}

	present := func(data []byte) value { return buffer.New(r, data) }
	as := encoding.UTF8
	if name := jsbind.Get(command, "encoding"); name.ToBoolean() && name.String() != "buffer" {
		as = stream.CheckEncoding(r, name)
		present = func(data []byte) value { return as.Decode(r.VM, data) }
	}
	if input := jsbind.Get(command, "input"); input.ToBoolean() {
		s.slots[0], s.input = slot{kind: piped}, m.input(input, as)
	}

	if err := s.run(r); err != nil {
		s.errno = uv.ErrnoOf(err)
	}
	return s.result(r, present)
}

func (m *module) input(v value, as encoding.Encoding) []byte {
	if text, ok := v.(goja.String); ok {
		return as.Encode(text)
	}
	data, ok := m.r.Bytes(v)
	if !ok {
		panic(m.r.InvalidArgType("options.stdio[0]", v, "Buffer", "TypedArray", "DataView", "string"))
	}
	return data
}

func (s *syncRun) run(r *jsbind.Realm) error {
	loop, err := uv.NewLoop(uv.Options{})
	if err != nil {
		return err
	}
	defer loop.Close() //nolint:errcheck // Only its own descriptor is left by then.

	s.options.Stdio = connect(loop, s.slots)
	s.process, err = loop.Spawn(s.options, func(status uv.ExitStatus) { s.status = status })
	if err != nil {
		return err
	}

	defer context.AfterFunc(r.Host.Lifetime, func() {
		loop.Post(func() {
			s.killSignal = syscall.SIGKILL
			s.cutShort(syscall.ECANCELED)
		})
	})()

	s.outputs = make([][]byte, len(s.slots))
	for i, each := range s.slots {
		switch {
		case each.kind == relayed:
			each.relay(r, nil)
		case each.kind == piped && i == 0:
			s.feed(each.pipe)
		case each.kind == piped:
			drain(each.pipe, func(data []byte) {
				s.outputs[i] = append(s.outputs[i], data...)
				s.room -= len(data)
				if s.room < 0 {
					s.cutShort(syscall.ENOBUFS)
				}
			}, nil)
		}
	}
	if s.timeout > 0 {
		timer := loop.NewTimer(func() { s.cutShort(syscall.ETIMEDOUT) })
		timer.Start(s.timeout, 0)
		timer.Unref()
	}
	loop.Run(uv.RunDefault)
	return nil
}

func (s *syncRun) feed(stdin *uv.Pipe) {
	if len(s.input) > 0 {
		stdin.Write(func(err error) {
			if err != nil && s.errno == 0 {
				s.errno = uv.ErrnoOf(err)
			}
		}, s.input)
	}
	stdin.Shutdown(nil)
}

// cutShort also closes the pipes, which a grandchild could keep open for ever.
func (s *syncRun) cutShort(reason syscall.Errno) {
	if s.errno == 0 {
		s.errno = reason
	}
	_ = s.process.Kill(s.killSignal) // It may have exited already.
	closePipes(s.slots)
}

func (s *syncRun) result(r *jsbind.Realm, present func([]byte) value) *jsbind.Object {
	result := r.NewObject()
	if s.errno != 0 {
		jsbind.Define(result, "error", spawnError(r, "spawnSync", s.errno, &s.options))
	}

	status, signal, output, pid := jsbind.Null, jsbind.Null, jsbind.Null, 0
	if s.process != nil {
		outputs := make([]value, len(s.slots))
		for i, each := range s.slots {
			outputs[i] = jsbind.Null
			if each.kind == piped && i > 0 {
				outputs[i] = present(s.outputs[i])
			}
		}
		status, signal = describeExit(r, s.status)
		output, pid = r.NewArray(outputs...), s.process.Pid()
	}

	jsbind.Define(result, "status", status)
	jsbind.Define(result, "signal", signal)
	jsbind.Define(result, "output", output)
	jsbind.Define(result, "pid", r.Int(pid))
	jsbind.Define(result, "stdout", jsbind.Get(output, "1"))
	jsbind.Define(result, "stderr", jsbind.Get(output, "2"))
	return result
}

func (m *module) execSync(c call) value {
	options, _ := m.shellOptions(c)
	return m.outputOf(m.command(c.Argument(0), jsbind.Undefined, options), c.Argument(0).String())
}

func (m *module) execFileSync(c call) value {
	args, options, _ := m.fileOptions(c)
	command := m.command(c.Argument(0), args, options)
	return m.outputOf(command, commandLine(c.Argument(0), m.words(args, "args")))
}

// outputOf returns a command's stdout, or throws if it fails. Unless the script
// chose the stdio, the child's stderr is passed on.
func (m *module) outputOf(command *jsbind.Object, line string) value {
	r := m.r
	result := m.spawnSync(command)
	stderr := result.Get("stderr")
	hasStderr := jsbind.Get(stderr, "length").ToBoolean() || goja.IsString(stderr) && stderr.ToBoolean()
	if hasStderr && !jsbind.Get(command, "stdio").ToBoolean() {
		r.Invoke(process.Object(r).Get("stderr").ToObject(r.VM), "write", stderr)
	}

	failure, failed := jsbind.Get(result, "error").(*jsbind.Object)
	if !failed {
		if result.Get("status").StrictEquals(r.Int(0)) {
			return result.Get("stdout")
		}
		if hasStderr {
			line += "\n" + stderr.String()
		}
		failure = r.NewError("Error", "Command failed: "+line)
	}
	for _, key := range result.Keys() {
		jsbind.Set(failure, key, result.Get(key))
	}
	panic(failure)
}
