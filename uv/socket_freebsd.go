package uv

import "golang.org/x/sys/unix"

const (
	tcpKeepIdle        = unix.TCP_KEEPIDLE
	receiveCloseOnExec = unix.MSG_CMSG_CLOEXEC
)

func enableReusePort(fd int) error {
	return setFlag(fd, unix.SOL_SOCKET, unix.SO_REUSEPORT_LB, true)
}
