//go:build darwin || freebsd

package uv

import "syscall"

// openPidfd fails. EVFILT_PROC could serve instead, but registering it races with the
// child's exit.
func openPidfd(int) (int, error) { return -1, syscall.ENOSYS }
