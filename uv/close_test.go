package uv

import (
	"net/netip"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/gonode/gonode/poller"
)

// An eventSource makes a handle that has, or will have, more than one event for called.
type eventSource func(t *testing.T, loop *Loop, called func()) Handle

func started[H interface {
	Handle
	Start()
}](hook H) Handle {
	hook.Start()
	return hook
}

func flooded(t *testing.T, loop *Loop) *Pipe {
	a, b := pipePair(t, loop)
	_, err := b.TryWrite(make([]byte, 3*ReadBufferSize))
	check(t, err)
	return a
}

var eventSources = map[string]eventSource{
	"idle":    func(_ *testing.T, loop *Loop, called func()) Handle { return started(loop.NewIdle(called)) },
	"prepare": func(_ *testing.T, loop *Loop, called func()) Handle { return started(loop.NewPrepare(called)) },
	"check": func(_ *testing.T, loop *Loop, called func()) Handle {
		loop.Post(func() {})
		return started(loop.NewCheck(called))
	},
	"timer": func(_ *testing.T, loop *Loop, called func()) Handle {
		timer := loop.NewTimer(called)
		timer.Start(0, 1)
		return timer
	},
	"async": func(_ *testing.T, loop *Loop, called func()) Handle {
		var async *Async
		async = loop.NewAsync(func() {
			async.Send()
			called()
		})
		async.Send()
		return async
	},
	"poll": func(t *testing.T, loop *Loop, called func()) Handle {
		fd := flooded(t, loop).Detach()
		t.Cleanup(func() { check(t, File(fd).Close()) })
		poll, err := loop.NewPoll(fd, func(poller.Events) { called() })
		check(t, err)
		poll.Start(poller.Readable | poller.Writable)
		return poll
	},
	"read": func(t *testing.T, loop *Loop, called func()) Handle {
		pipe := flooded(t, loop)
		check(t, pipe.ReadStart(func([]byte, error) { called() }))
		return pipe
	},
	"write": func(t *testing.T, loop *Loop, called func()) Handle {
		pipe := flooded(t, loop)
		pipe.Write(func(error) { called() }, []byte("a"))
		pipe.Write(nil, make([]byte, 1<<20))
		pipe.Shutdown(nil)
		return pipe
	},
	"shutdown": func(t *testing.T, loop *Loop, called func()) Handle {
		pipe := flooded(t, loop)
		pipe.Shutdown(func(error) { called() })
		return pipe
	},
	"connect": func(t *testing.T, loop *Loop, called func()) Handle {
		client := loop.NewTCP()
		client.Connect(listenTCP(t, loop, func(server, _ *TCP) { server.Close(nil) }), func(error) { called() })
		client.Write(nil, []byte("a"))
		return client
	},
	"listen": func(t *testing.T, loop *Loop, called func()) Handle {
		server, name := loop.NewPipe(), filepath.Join(socketDir(t), "s")
		check(t, server.Bind(name))
		check(t, server.Listen(8, func(*Pipe, error) { called() }))
		for range 3 {
			loop.NewPipe().Connect(name, func(error) {})
		}
		return server
	},
	"udp": func(t *testing.T, loop *Loop, called func()) Handle {
		udp := loop.NewUDP()
		check(t, udp.Bind(loopback(), BindOptions{}))
		check(t, udp.ReceiveStart(func([]byte, netip.AddrPort, error) { called() }))
		self, err := udp.LocalAddr()
		check(t, err)
		for range 3 {
			udp.Send(nil, self, []byte("a"))
		}
		return udp
	},
	"signal": func(t *testing.T, loop *Loop, called func()) Handle {
		signal := loop.NewSignal(func(syscall.Signal) { called() })
		check(t, signal.Start(syscall.SIGWINCH))
		for range 3 {
			check(t, syscall.Kill(os.Getpid(), syscall.SIGWINCH))
		}
		return signal
	},
	"process": func(t *testing.T, loop *Loop, called func()) Handle {
		process, err := loop.Spawn(ProcessOptions{File: "true", Args: []string{"true"}}, func(ExitStatus) { called() })
		check(t, err)
		return process
	},
	"watch": func(t *testing.T, loop *Loop, called func()) Handle {
		dir := t.TempDir()
		watch, err := loop.Watch(dir, func(string, FSChange) { called() })
		check(t, err)
		check(t, os.WriteFile(filepath.Join(dir, "a"), []byte("a"), 0o600))
		return watch
	},
}

func TestAHandleCanCloseInItsOwnCallback(t *testing.T) {
	for name, source := range eventSources {
		t.Run(name, func(t *testing.T) {
			loop := newLoop(t)
			var log journal
			var handle Handle
			handle = source(t, loop, func() {
				log.note("called")()
				handle.Close(log.note("closed"))
			})
			loop.Run(RunDefault)
			log.expect(t, "called", "closed")
		})
	}
}

func TestNothingRunsAfterACallbackClosesTheLoop(t *testing.T) {
	for name, source := range eventSources {
		t.Run(name, func(t *testing.T) {
			loop := newLoop(t)
			var log journal
			source(t, loop, func() {
				log.note("called")()
				loop.Defer(log.note("pending"))
				loop.NewCheck(log.note("check")).Start()
				loop.NewTimer(nil).Close(log.note("close"))
				loop.NewTimer(log.note("timer")).Start(0, 0)
				check(t, loop.Close())
			})
			if loop.Run(RunDefault) {
				t.Error("the loop is still alive")
			}
			log.expect(t, "called")
		})
	}
}
