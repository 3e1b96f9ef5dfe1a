package trace

import (
	"context"
	"fmt"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/uv"
)

// signalPatience is how long a signal waits for a busy loop to answer.
const signalPatience = time.Second

// HandleSignals is for a realm that owns its process. A signal that would end the
// process completes the traces first. If whyAlive is not nil, SIGUSR2 and SIGINT
// give it the list of what keeps the loop alive.
func (t *Tracer) HandleSignals(whyAlive func(report string)) {
	received := make(chan os.Signal, 4)
	unsubscribe := map[syscall.Signal]func(){
		syscall.SIGHUP:  uv.Subscribe(received, syscall.SIGHUP),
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
	if whyAlive == nil || number == syscall.SIGTERM || number == syscall.SIGHUP {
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
	if err := t.closeWith(ending{Kind: "signal", Signal: unix.SignalName(number)}); err != nil {
		fmt.Fprintln(os.Stderr, "gonode:", err)
	}
	unsubscribe()
	_ = syscall.Kill(os.Getpid(), number) // A process may always signal itself.
}
