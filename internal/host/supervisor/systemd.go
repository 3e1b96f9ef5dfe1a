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
	address net.UnixAddr
	// conn is nil if there is no manager. It stays open, or else a shortage of
	// descriptors would silence the watchdog and have the service killed.
	conn   *net.UnixConn
	failed bool
}

// joinSystemd acts on the variables that a service is started with, if any.
func (s *supervisor) joinSystemd() error {
	if err := s.systemd.open(os.Getenv("NOTIFY_SOCKET")); err != nil {
		s.log("notifying systemd: %v", err)
	}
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
	if s.systemd.conn == nil {
		return
	}
	err := s.systemd.send(message)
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

func (d *systemd) open(path string) (err error) {
	if path != "" {
		d.address = net.UnixAddr{Net: "unixgram", Name: path}
		d.conn, err = net.ListenUnixgram("unixgram", &net.UnixAddr{Net: "unixgram"})
	}
	return err
}

func (d *systemd) send(message string) error {
	// Clients must not wait long on a receiver that has stopped reading.
	err := d.conn.SetWriteDeadline(time.Now().Add(blockedAfter))
	if err == nil {
		_, err = d.conn.WriteToUnix([]byte(message), &d.address)
	}
	return err
}
