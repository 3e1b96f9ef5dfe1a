package stdio

import (
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// exitPatience is how long an exiting script waits for a reader that takes nothing.
const exitPatience = time.Second

// A Pipe is a command's output to a pipe or socket, whose reader must not be able to stop
// the loop. What the kernel will not take at once joins a backlog, which a goroutine
// writes. The descriptor stays blocking, because other processes share that mode.
type Pipe struct {
	loop *uv.Loop
	file uv.File
	// Blocking makes each write wait for the reader after all.
	Blocking bool

	// release is set from the start of a backlog until the loop has heard of its end.
	release func()
	waiting []func(error)

	mutex sync.Mutex
	// backlog is what the goroutine has yet to take, and unwritten also counts what it holds.
	backlog   []byte
	unwritten int
	// progress is signalled after each of the goroutine's writes.
	progress chan struct{}
}

type pipes [Stderr + 1]*Pipe

// PipeOf returns the Pipe of Stdout or Stderr. It is nil for a file or terminal, and in a
// worker or an embedded runtime, all of which write synchronously.
func PipeOf(r *jsbind.Realm, standard int) *Pipe { return jsbind.Shared(r, (*pipes).setup)[standard] }

func (p *pipes) setup(r *jsbind.Realm) {
	if !r.Host.IsMainScript() {
		return
	}
	var identities [len(p)]uv.Stat
	for _, standard := range []int{Stdout, Stderr} {
		fd, isFile := Descriptor(r, standard)
		if !isFile {
			continue
		}
		if kind := uv.KindOf(fd); kind == uv.KindPipe || kind == uv.KindTCP {
			p[standard] = &Pipe{loop: r.Loop, file: uv.File(fd), progress: make(chan struct{}, 1)}
			identities[standard], _ = uv.File(fd).Stat()
		}
	}
	// After 2>&1, one backlog keeps the two in order. Some systems give pipes no identity.
	if out := &identities[Stdout]; out.Ino != 0 && out.SameFile(&identities[Stderr]) {
		p[Stderr] = p[Stdout]
	}
}

// Backlog returns the number of bytes that the kernel has yet to take.
func (p *Pipe) Backlog() int {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.unwritten
}

// TryWrite writes what it can at once, which is nothing while there is a backlog.
func (p *Pipe) TryWrite(data []byte) (int, error) {
	for p.Blocking && p.Backlog() > 0 {
		<-p.progress
	}
	switch {
	case len(data) == 0 || p.Backlog() > 0:
		return 0, nil
	case p.Blocking:
		return len(data), writeError(p.file.WriteAll(data))
	}
	count, err := p.file.TryWrite(data)
	return count, writeError(err)
}

// Queue adds a copy of data to the backlog, which keeps the loop alive.
func (p *Pipe) Queue(data []byte) {
	if len(data) == 0 {
		return
	}
	p.mutex.Lock()
	wasIdle := p.unwritten == 0
	p.backlog = append(p.backlog, data...)
	p.unwritten += len(data)
	p.mutex.Unlock()
	if wasIdle {
		if p.release == nil {
			p.release = p.loop.Hold()
		}
		go p.drain()
	}
}

// drain runs on its own goroutine, until nothing is unwritten.
func (p *Pipe) drain() {
	var batch []byte
	for {
		if len(batch) == 0 {
			p.mutex.Lock()
			batch, p.backlog = p.backlog, nil
			p.mutex.Unlock()
		}
		// The write reports whatever is wrong.
		_, _ = unix.Poll([]unix.PollFd{{Fd: int32(p.file), Events: unix.POLLOUT}}, -1)
		count, err := p.file.TryWrite(batch)
		batch = batch[count:]

		p.mutex.Lock()
		p.unwritten -= count
		if err != nil {
			p.backlog, p.unwritten = nil, 0
		}
		finished := p.unwritten == 0
		p.mutex.Unlock()

		select {
		case p.progress <- struct{}{}:
		default:
		}
		if finished {
			p.loop.Post(func() { p.drained(writeError(err)) })
			return
		}
	}
}

func (p *Pipe) drained(err error) {
	if p.release == nil || err == nil && p.Backlog() > 0 {
		return // Another backlog has begun, and its end will be reported in turn.
	}
	waiting := p.waiting
	p.waiting = nil
	if p.Backlog() == 0 {
		p.release()
		p.release = nil
	}
	for _, done := range waiting {
		done(err)
	}
}

// AfterBacklog calls done from the loop, once all that was written has gone out or failed.
func (p *Pipe) AfterBacklog(done func(error)) {
	if p.release == nil {
		p.loop.Defer(func() { done(nil) })
		return
	}
	p.waiting = append(p.waiting, done)
}

// Flush is for a script that is ending. It waits for the backlogs as long as their
// readers keep reading.
func Flush(r *jsbind.Realm) {
	existing := jsbind.Existing[pipes](r)
	if existing == nil {
		return
	}
	if out := existing[Stdout]; out != nil {
		out.flush()
	}
	if other := existing[Stderr]; other != nil && other != existing[Stdout] {
		other.flush()
	}
}

func (p *Pipe) flush() {
	for p.Backlog() > 0 {
		select {
		case <-p.progress:
		case <-time.After(exitPatience):
			return
		}
	}
}
