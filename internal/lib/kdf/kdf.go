// Package kdf derives keys from passwords. Unlike Go's libraries it gives up when a context ends:
// one job can take an hour, and would outlast its runtime. Those libraries are faster, so they
// get the jobs that are sure to be short.
package kdf

import (
	"context"
	"runtime"
)

// pause comes every few milliseconds of work.
func pause(ctx context.Context) error {
	runtime.Gosched() // Loops with short callbacks come first.
	return ctx.Err()
}
