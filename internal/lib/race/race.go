//go:build race

// Package race tells tests whether the race detector is on. It makes code ten times
// slower, and has nothing to find in a job that is merely big.
package race

// Enabled reports whether this program was built with -race.
const Enabled = true
