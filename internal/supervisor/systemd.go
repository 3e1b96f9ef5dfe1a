package supervisor

import (
	"fmt"
	"net"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

// firstPassedSocket is the descriptor at which socket activation starts.
const firstPassedSocket = 3

// systemd is the service manager's end of the protocol of sd_notify(3).
type systemd struct {
	socket string // empty if there is none
	failed bool
}

// joinSystemd acts on the variables that a service is started with, if any.
func (s *supervisor) joinSystemd() error {
	s.systemd.socket = os.Getenv("NOTIFY_SOCKET")
	self := strconv.Itoa(os.Getpid())

	microseconds, _ := strconv.Atoi(os.Getenv("WATCHDOG_USEC"))
	if pid := os.Getenv("WATCHDOG_PID"); microseconds > 0 && (pid == "" || pid == self) {
		limit := time.Duration(microseconds) * time.Microsecond
		s.loop.NewTimer(func() {
			if !s.stuck(limit) {
				s.notify("WATCHDOG=1")
			}
		}).Start(limit/3, limit/3)
	}

	if os.Getenv("LISTEN_PID") != self {
		return nil
	}
	count, _ := strconv.Atoi(os.Getenv("LISTEN_FDS"))
	for fd := firstPassedSocket; fd < firstPassedSocket+count; fd++ {
		if _, err := s.sockets.inherit(fd); err != nil {
			return fmt.Errorf("LISTEN_FDS: descriptor %d is not a listening stream socket: %w", fd, err)
		}
	}
	return nil
}

func (s *supervisor) notify(message string) {
	if s.systemd.socket == "" {
		return
	}
	err := sendDatagram(s.systemd.socket, message)
	if err != nil && !s.systemd.failed {
		s.log("notifying systemd: %v", err)
	}
	s.systemd.failed = err != nil
}

// notifyReloading gives the time, by which systemd matches a reload to its signal.
func (s *supervisor) notifyReloading() {
	var now unix.Timespec
	if s.started && unix.ClockGettime(unix.CLOCK_MONOTONIC, &now) == nil {
		s.notify(fmt.Sprintf("RELOADING=1\nMONOTONIC_USEC=%d", now.Nano()/1000))
	}
}

func sendDatagram(path, message string) error {
	conn, err := net.Dial("unixgram", path)
	if err != nil {
		return err
	}
	defer conn.Close()
	// Clients must not wait long on a receiver that has stopped reading.
	if err = conn.SetWriteDeadline(time.Now().Add(blockedAfter)); err == nil {
		_, err = conn.Write([]byte(message))
	}
	return err
}
