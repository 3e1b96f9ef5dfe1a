//go:build darwin || freebsd

package uv

import "syscall"

// requestPidfd does nothing. EVFILT_PROC could serve instead, but registering it
// races with the child's exit.
func requestPidfd(*syscall.SysProcAttr, *int) {}
