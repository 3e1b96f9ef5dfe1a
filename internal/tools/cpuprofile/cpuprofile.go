// Package cpuprofile samples the JavaScript of every runtime in the process, for --cpu-prof,
// and writes the result in the format of Chrome's DevTools. Any goroutine may use it.
package cpuprofile

import (
	"encoding/json"
	"io"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gonode/gonode/internal/js/stack"
	"github.com/gonode/gonode/jsbind"
)

const interval = time.Millisecond

// A Profile is a recording in progress.
type Profile struct {
	stop chan struct{}

	mu       sync.Mutex
	samplers []*stack.Sampler
	recorded devToolsProfile
}

// A devToolsProfile has its times in microseconds.
type devToolsProfile struct {
	Nodes      []*node `json:"nodes"`
	StartTime  int64   `json:"startTime"`
	EndTime    int64   `json:"endTime"`
	Samples    []int   `json:"samples"`
	TimeDeltas []int64 `json:"timeDeltas"`
}

type node struct {
	ID        int       `json:"id"`
	CallFrame callFrame `json:"callFrame"`
	Children  []int     `json:"children,omitempty"`
}

type callFrame struct {
	FunctionName string `json:"functionName"`
	ScriptID     string `json:"scriptId"`
	URL          string `json:"url"`
	LineNumber   int    `json:"lineNumber"`
	ColumnNumber int    `json:"columnNumber"`
}

var current atomic.Pointer[Profile]

// Start records the runtimes that are made from now on.
func Start() *Profile {
	p := &Profile{stop: make(chan struct{})}
	root := &node{ID: 1, CallFrame: callFrame{FunctionName: "(root)", ScriptID: "0"}}
	p.recorded = devToolsProfile{Nodes: []*node{root}, Samples: []int{root.ID}, TimeDeltas: []int64{0}}
	current.Store(p)
	go p.requestSamples()
	return p
}

func (p *Profile) requestSamples() {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-p.stop:
			return
		case <-ticker.C:
			p.mu.Lock()
			for _, sampler := range p.samplers {
				sampler.Request()
			}
			p.mu.Unlock()
		}
	}
}

// Attach adds a new realm to the recording, if there is one.
func Attach(r *jsbind.Realm) {
	p := current.Load()
	if p == nil {
		return
	}

	// A sample stands for the time since the last, which may all have been in one native
	// call, but not for any that the loop spent waiting.
	since := time.Now()
	r.OnProgress(func(bool) { since = time.Now() })
	sampler := r.Engine.Stack.NewSampler(func(frames []stack.Frame) {
		now := time.Now()
		p.record(frames, now.Sub(since))
		since = now
	})

	p.mu.Lock()
	defer p.mu.Unlock()
	p.samplers = append(p.samplers, sampler)
	r.AtEnd(func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.samplers = slices.DeleteFunc(p.samplers, func(other *stack.Sampler) bool { return other == sampler })
	})
}

// record adds a sample for each interval, since some readers count them and ignore their times.
func (p *Profile) record(frames []stack.Frame, spent time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	leaf := p.recorded.Nodes[0]
	for _, frame := range slices.Backward(frames) {
		leaf = p.recorded.child(leaf, frame)
	}
	count := max(spent/interval, 1)
	for range count {
		p.recorded.Samples = append(p.recorded.Samples, leaf.ID)
		p.recorded.TimeDeltas = append(p.recorded.TimeDeltas, (spent / count).Microseconds())
	}
	p.recorded.EndTime += spent.Microseconds()
}

// child finds or adds the node for a call that parent makes.
func (p *devToolsProfile) child(parent *node, frame stack.Frame) *node {
	called := callFrame{FunctionName: frame.Function, ScriptID: "0", URL: frame.File, LineNumber: frame.FunctionLine - 1}
	for _, id := range parent.Children {
		if known := p.Nodes[id-1]; known.CallFrame == called {
			return known
		}
	}
	added := &node{ID: len(p.Nodes) + 1, CallFrame: called}
	p.Nodes, parent.Children = append(p.Nodes, added), append(parent.Children, added.ID)
	return added
}

// Stop ends the recording, and writes it.
func (p *Profile) Stop(w io.Writer) error {
	current.Store(nil)
	close(p.stop)
	p.mu.Lock()
	defer p.mu.Unlock()
	return json.NewEncoder(w).Encode(p.recorded)
}
