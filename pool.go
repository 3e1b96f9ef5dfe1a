package gonode

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/gonode/gonode/internal/node/module"
)

// A Pool runs copies of one module on several runtimes, which share compiled code
// but no state. A call goes to the runtime with the fewest in progress. One that
// has ended is replaced when it is next needed.
type Pool struct {
	config    Config
	specifier string
	cache     module.Cache
	slots     []poolSlot
	closed    atomic.Bool
}

type poolSlot struct {
	busy    atomic.Int64
	current atomic.Pointer[poolMember]
	// loading admits one goroutine to replace the member. It is a channel so that
	// the others can give up.
	loading chan struct{}
	// newest is the current runtime or the one being loaded, for Close to stop.
	newest atomic.Pointer[Runtime]
}

type poolMember struct {
	*Module
	handlers sync.Map // of http.Handler, by export
}

// NewPool starts size runtimes and imports a module into each. They share the
// config's Stdout and Stderr, which must be safe for concurrent use.
func NewPool(ctx context.Context, config Config, specifier string, size int) (*Pool, error) {
	if config.Loop.TracePhases != nil || config.Loop.writesFiles() {
		return nil, errors.New("gonode: the runtimes of a pool cannot share a trace")
	}
	if size < 1 {
		return nil, fmt.Errorf("gonode: a pool needs at least one runtime, not %d", size)
	}
	p := &Pool{config: config, specifier: specifier, slots: make([]poolSlot, size)}
	for i := range p.slots {
		p.slots[i].loading = make(chan struct{}, 1)
		if _, err := p.member(ctx, &p.slots[i]); err != nil {
			return nil, errors.Join(err, p.Close())
		}
	}
	return p, nil
}

func (s *poolSlot) alive() *poolMember {
	if member := s.current.Load(); member != nil && member.rt.Err() == nil {
		return member
	}
	return nil
}

func (p *Pool) member(ctx context.Context, slot *poolSlot) (*poolMember, error) {
	if member := slot.alive(); member != nil {
		return member, nil
	}
	select {
	case slot.loading <- struct{}{}:
		defer func() { <-slot.loading }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if member := slot.alive(); member != nil {
		return member, nil
	}

	rt, err := New(p.config)
	if err != nil {
		return nil, err
	}
	module.SetCache(rt.realm, &p.cache)
	slot.newest.Store(rt)
	if p.closed.Load() {
		rt.thread.Stop(ErrClosed)
	}
	loaded, err := rt.Import(ctx, p.specifier)
	if err != nil {
		rt.thread.Stop(ErrClosed)
		return nil, err
	}
	member := &poolMember{Module: loaded}
	slot.current.Store(member)
	return member, nil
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
	member, err := p.member(ctx, best)
	if err != nil {
		return err
	}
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

// Call is [Module.Call] on one of the runtimes.
func (p *Pool) Call(ctx context.Context, name string, result any, args ...any) error {
	return p.use(ctx, func(member *poolMember) error { return member.Call(ctx, name, result, args...) })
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

// Close closes every runtime.
func (p *Pool) Close() (err error) {
	p.closed.Store(true)
	for i := range p.slots {
		if rt := p.slots[i].newest.Load(); rt != nil {
			err = errors.Join(err, rt.Close())
		}
	}
	return err
}
