package uv

import "golang.org/x/sys/unix"

// awaitLoopback has nothing to do, since Linux completes a connect on loopback inside the call.
func awaitLoopback() {}

// hurry sends what a TCP socket holds back for a real-time timer: small segments, and
// acknowledgements. Neither call can fail on an open TCP socket.
func hurry(fd int) {
	_ = setFlag(fd, unix.IPPROTO_TCP, unix.TCP_NODELAY, true)
	_ = setFlag(fd, unix.IPPROTO_TCP, unix.TCP_QUICKACK, true)
}
