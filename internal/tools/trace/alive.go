package trace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/internal/node/timers"
	"github.com/gonode/gonode/internal/web/browser"
	"github.com/gonode/gonode/uv"
)

// A keeper is a kind of thing that keeps the loop alive, and where it was started.
type keeper struct {
	kind string
	site *site
}

// Keep implements uv.Monitor.
func (t *Tracer) Keep(id uv.Keeper, kind uv.KeeperKind, keeping bool) {
	if keeping {
		t.keepers[id] = keeper{kind.String(), t.newCause("").site}
	} else {
		delete(t.keepers, id)
	}
}

// WhyAlive lists what keeps the loop alive. It is for other goroutines, and waits
// for the loop to have a moment.
func (t *Tracer) WhyAlive(ctx context.Context) (string, error) {
	return ask(ctx, t, t.listKeepers)
}

// ask runs question on the loop.
func ask[T any](ctx context.Context, t *Tracer, question func() T) (answer T, err error) {
	answered := make(chan T, 1)
	t.realm.Loop.Post(func() { answered <- question() })
	select {
	case answer = <-answered:
		return answer, nil
	case <-ctx.Done():
		return answer, ctx.Err()
	case <-t.realm.Host.Lifetime.Done():
		return answer, context.Cause(t.realm.Host.Lifetime)
	}
}

func (t *Tracer) listKeepers() string {
	counts := map[keeper]int{}
	for _, k := range t.keepers {
		counts[k]++
	}
	for _, saved := range slices.Concat(timers.Referenced(t.realm), browser.Pending(t.realm)) {
		if c, known := saved.Cause().(*cause); known {
			counts[keeper{c.kind, c.site}]++
		}
	}
	t.mu.Lock()
	for c := range t.working {
		counts[keeper{"pool work", c.site}]++
	}
	t.mu.Unlock()
	if len(counts) == 0 {
		return "gonode: no handle keeps the process alive; at most a write is in flight\n"
	}

	var text strings.Builder
	text.WriteString("gonode: the process is kept alive by\n")
	for _, k := range slices.SortedFunc(maps.Keys(counts), compareKeepers) {
		fmt.Fprintf(&text, "%5d × %s", counts[k], k.kind)
		if k.site != nil {
			fmt.Fprintf(&text, "%*s %s  %s", max(14-len(k.kind), 0), "", k.site, k.site.code)
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func compareKeepers(a, b keeper) int {
	first, second := cmp.Or(a.site, &site{}), cmp.Or(b.site, &site{})
	return cmp.Or(cmp.Compare(first.file, second.file), cmp.Compare(first.line, second.line), cmp.Compare(a.kind, b.kind))
}

// signalPatience is how long a signal waits for a busy loop to answer.
const signalPatience = time.Second

// HandleSignals is for a realm that owns its process. A signal that would end the
// process completes the traces first. If whyAlive is not nil, SIGUSR2 and SIGINT
// give it the list of what keeps the loop alive.
func (t *Tracer) HandleSignals(whyAlive func(report string)) {
	received := make(chan os.Signal, 4)
	unsubscribe := map[syscall.Signal]func(){
		syscall.SIGINT:  uv.Subscribe(received, syscall.SIGINT),
		syscall.SIGTERM: uv.Subscribe(received, syscall.SIGTERM),
	}
	if whyAlive != nil {
		uv.Subscribe(received, syscall.SIGUSR2)
	}
	go func() {
		for next := range received {
			number := next.(syscall.Signal)
			t.answerSignal(number, whyAlive)
			if number != syscall.SIGUSR2 && !t.scriptTakes(number) {
				t.die(number, unsubscribe[number])
			}
		}
	}()
}

func (t *Tracer) answerSignal(number syscall.Signal, whyAlive func(string)) {
	if whyAlive == nil || number == syscall.SIGTERM {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), signalPatience)
	defer cancel()
	if report, err := t.WhyAlive(ctx); err == nil {
		whyAlive(report)
	} else if ctx.Err() != nil {
		whyAlive("gonode: the process is busy in one callback; --warn-blocked shows which\n")
	}
}

// scriptTakes reports whether the script listens for a signal that has arrived, or
// has just heard it with a listener that is now gone.
func (t *Tracer) scriptTakes(number syscall.Signal) bool {
	ctx, cancel := context.WithTimeout(context.Background(), signalPatience)
	defer cancel()
	name := unix.SignalName(number)
	takes, _ := ask(ctx, t, func() bool { // A loop that cannot answer could not run a listener.
		heard := t.heard == name
		t.heard = ""
		return heard || process.Handles(t.realm, name)
	})
	return takes || t.realm.Host.Lifetime.Err() != nil
}

// die takes a signal's default action.
func (t *Tracer) die(number syscall.Signal, unsubscribe func()) {
	if err := t.Close(); err != nil {
		fmt.Fprintln(os.Stderr, "gonode:", err)
	}
	unsubscribe()
	_ = syscall.Kill(os.Getpid(), number) // A process may always signal itself.
}
