package uv

import "syscall"

// requestPidfd asks for a descriptor that becomes readable when the child exits.
func requestPidfd(attributes *syscall.SysProcAttr, pidfd *int) { attributes.PidFD = pidfd }
