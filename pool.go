package gonode

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/internal/node/module"
)

// A Pool runs copies of one module on several runtimes, which share compiled code
// but no state. A call goes to the runtime with the fewest in progress. One that
// has ended is replaced when it is next needed, by one with the same code:
// only Reload reads the files again.
type Pool struct {
	config    Config
	specifier string
	slots     []poolSlot
	reloading sync.Mutex

	lock sync.Mutex
	// runtimes holds all that have not finished: those being loaded and retired too.
	runtimes map[*Runtime]struct{}
	closed   bool
}

type poolSlot struct {
	busy    atomic.Int64
	current atomic.Pointer[poolMember]
	// loading admits one goroutine to replace the member. It is a channel so that
	// the others can give up.
	loading chan struct{}
}

type poolMember struct {
	*Module
	code     *resolve.Snapshot
	handlers sync.Map // of http.Handler, by export
	// inUse is held for reading by each call, and for good once the member is retired.
	inUse    sync.RWMutex
	retiring sync.Once
}

// retire shuts a member down once its calls are over.
func (m *poolMember) retire() {
	if m != nil {
		go m.retiring.Do(func() {
			m.inUse.Lock()
			m.rt.stopWhenIdle()
		})
	}
}

// NewPool starts size runtimes and imports a module into each. They share the
// config's Stdout and Stderr, which must be safe for concurrent use. If it has no OnExit,
// a runtime that ends by itself is reported to its Logger, or else to slog's default.
func NewPool(ctx context.Context, config Config, specifier string, size int) (*Pool, error) {
	if config.Loop.TracePhases != nil || config.Loop.writesFiles() {
		return nil, errors.New("gonode: the runtimes of a pool cannot share a trace")
	}
	if size < 1 {
		return nil, fmt.Errorf("gonode: a pool needs at least one runtime, not %d", size)
	}
	config.Cache = cmp.Or(config.Cache, new(Cache))
	p := &Pool{config: config, specifier: specifier, slots: make([]poolSlot, size), runtimes: map[*Runtime]struct{}{}}
	if config.OnExit == nil {
		p.config.OnExit = p.logExit
	}
	for i := range p.slots {
		p.slots[i].loading = make(chan struct{}, 1)
	}
	if err := p.Reload(ctx); err != nil {
		return nil, errors.Join(err, p.Close())
	}
	return p, nil
}

func (p *Pool) logExit(err error) {
	if !errors.Is(err, ErrClosed) {
		cmp.Or(p.config.Logger, slog.Default()).Warn("gonode: a runtime of a pool has ended", "module", p.specifier, "error", err)
	}
}

// load imports the module from the files that view gives, which is a method of code.
func (p *Pool) load(ctx context.Context, code *resolve.Snapshot, view func(resolve.FileSystem) resolve.FileSystem) (*poolMember, error) {
	rt, err := p.newRuntime()
	if err != nil {
		return nil, err
	}
	module.SetFileSystem(rt.realm, view(module.FileSystem(rt.realm)))
	loaded, err := rt.Import(ctx, p.specifier)
	if err != nil {
		rt.thread.Stop(ErrClosed)
		return nil, err
	}
	return &poolMember{Module: loaded, code: code}, nil
}

func (p *Pool) newRuntime() (*Runtime, error) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.closed {
		return nil, ErrClosed
	}
	rt, err := New(p.config)
	if err != nil {
		return nil, err
	}
	p.runtimes[rt] = struct{}{}
	context.AfterFunc(rt.lifetime, func() {
		<-rt.thread.Finished()
		p.lock.Lock()
		defer p.lock.Unlock()
		delete(p.runtimes, rt)
	})
	return rt, nil
}

// Reload imports the module again, into new runtimes, which then take all new calls. The old
// ones shut down once they have finished theirs. If the import fails, the old ones serve on.
func (p *Pool) Reload(ctx context.Context) error {
	p.reloading.Lock()
	defer p.reloading.Unlock()
	members := make([]*poolMember, 0, len(p.slots))
	code := new(resolve.Snapshot)
	defer code.Settle()
	for range p.slots {
		member, err := p.load(ctx, code, code.Recording)
		if err != nil {
			for _, unused := range members {
				unused.rt.thread.Stop(ErrClosed)
			}
			return err
		}
		members = append(members, member)
	}
	for i, member := range members {
		p.install(&p.slots[i], member)
	}
	return nil
}

func (p *Pool) install(slot *poolSlot, member *poolMember) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.closed {
		member.retire()
	} else {
		slot.current.Swap(member).retire()
	}
}

// acquire returns the slot's member, with its inUse held for reading.
func (p *Pool) acquire(ctx context.Context, slot *poolSlot) (*poolMember, error) {
	for {
		switch member := slot.current.Load(); {
		case member == nil:
			return nil, ErrClosed
		case member.rt.Err() != nil:
			if err := p.replace(ctx, slot, member); err != nil {
				return nil, err
			}
		case member.inUse.TryRLock():
			return member, nil
		}
	}
}

func (p *Pool) replace(ctx context.Context, slot *poolSlot, dead *poolMember) error {
	select {
	case slot.loading <- struct{}{}:
		defer func() { <-slot.loading }()
	case <-ctx.Done():
		return ctx.Err()
	}
	if slot.current.Load() != dead {
		return nil
	}
	member, err := p.load(ctx, dead.code, dead.code.Replaying)
	if err != nil {
		return err
	}
	if !slot.current.CompareAndSwap(dead, member) { // A reload or Close came first.
		member.rt.thread.Stop(ErrClosed)
		return nil
	}
	return member.rt.Err()
}

// use runs f with the least busy member.
func (p *Pool) use(ctx context.Context, f func(*poolMember) error) error {
	best := &p.slots[0]
	for i := range p.slots {
		if p.slots[i].busy.Load() < best.busy.Load() {
			best = &p.slots[i]
		}
	}
	best.busy.Add(1)
	defer best.busy.Add(-1)
	member, err := p.acquire(ctx, best)
	if err != nil {
		return err
	}
	defer member.inUse.RUnlock()
	err = f(member)
	if ctx.Err() != nil {
		// The script may still be running, so steer calls away until it answers again.
		best.busy.Add(abandonedWeight)
		go func() {
			defer best.busy.Add(-abandonedWeight)
			_ = member.rt.Eval(context.Background(), "", nil)
		}()
	}
	return err
}

const abandonedWeight = 1 << 20

// Call is [Module.Call] on one of the runtimes. If that ends before the call has begun, another
// takes it.
func (p *Pool) Call(ctx context.Context, name string, result any, args ...any) (err error) {
	const attempts = 3
	for range attempts {
		missed := false
		err = p.use(ctx, func(member *poolMember) error {
			begun, err := member.call(ctx, name, result, args)
			missed = err != nil && !begun && member.rt.Err() != nil
			return err
		})
		if !missed {
			break
		}
	}
	return err
}

// Handler is [Module.Handler], with each request served by one of the runtimes.
func (p *Pool) Handler(ctx context.Context, name string) (http.Handler, error) {
	with := func(ctx context.Context, f func(http.Handler)) error {
		return p.use(ctx, func(member *poolMember) (err error) {
			handler, known := member.handlers.Load(name)
			if !known {
				handler, err = member.Handler(ctx, name)
				if err != nil {
					return err
				}
				member.handlers.Store(name, handler)
			}
			f(handler.(http.Handler))
			return nil
		})
	}
	if err := with(ctx, func(http.Handler) {}); err != nil {
		return nil, err
	}
	return http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		if with(request.Context(), func(handler http.Handler) { handler.ServeHTTP(w, request) }) != nil {
			http.Error(w, http.StatusText(http.StatusServiceUnavailable), http.StatusServiceUnavailable)
		}
	}), nil
}

// Shutdown refuses new calls, and is then [Runtime.Shutdown] for every runtime.
func (p *Pool) Shutdown(ctx context.Context) error {
	members, runtimes := p.refuseCalls()
	for _, member := range members {
		member.retire()
	}
	for _, rt := range runtimes {
		select {
		case <-rt.Done():
		case <-ctx.Done():
			return errors.Join(ctx.Err(), p.Close())
		}
	}
	return p.Close()
}

// Close closes every runtime.
func (p *Pool) Close() (err error) {
	_, runtimes := p.refuseCalls()
	for _, rt := range runtimes {
		err = errors.Join(err, rt.Close())
	}
	return err
}

func (p *Pool) refuseCalls() (members []*poolMember, runtimes []*Runtime) {
	p.lock.Lock()
	defer p.lock.Unlock()
	p.closed = true
	for i := range p.slots {
		members = append(members, p.slots[i].current.Swap(nil))
	}
	return members, slices.Collect(maps.Keys(p.runtimes))
}
