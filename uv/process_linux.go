package uv

import "golang.org/x/sys/unix"

// openPidfd returns a descriptor that becomes readable when a child exits. Asking clone
// for one would fail the spawn itself on an old kernel, or in a sandbox that filters the
// flag. There is no race, since the id is the child's until it has been reaped.
func openPidfd(pid int) (int, error) { return unix.PidfdOpen(pid, 0) }
