package trace

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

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
	if !t.options.WhyAlive {
		return
	}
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
		if c := t.causeOf(saved.Cause()); c != nil {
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
