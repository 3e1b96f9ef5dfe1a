package uv

import (
	"errors"
	"net/netip"
	"slices"
	"syscall"
	"unsafe"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/poller"
)

// UDP is a datagram socket. It is active while it receives; a send in flight
// keeps the loop alive even if it is unreferenced.
type UDP struct {
	handle
	watcher   watcher
	onReceive func(data []byte, from netip.AddrPort, err error)

	// sends wait for room in the kernel; queuedBytes is their total size.
	sends       fifo[datagram]
	queuedBytes int
}

type datagram struct {
	data []byte
	to   netip.AddrPort
	done func(error)
}

// NewUDP returns a UDP with no socket. Bind, Connect, Open or a send gives it one.
func (l *Loop) NewUDP() *UDP {
	return &UDP{handle: handle{loop: l, kind: UDPKeeper}}
}

// Fd returns the socket's descriptor, or -1 if it has none.
func (u *UDP) Fd() int { return u.watcher.descriptor() }

// Open gives the handle an existing socket, which Close will close.
func (u *UDP) Open(fd int) error {
	if u.closing || u.watcher.attached() {
		return newError("open", syscall.EBUSY)
	}
	if err := unix.SetNonblock(fd, true); err != nil {
		return newError("open", err)
	}
	return newError("open", u.loop.attach(&u.watcher, u, fd))
}

func (u *UDP) ensureSocket(address netip.Addr) error {
	if u.closing {
		return syscall.EBADF
	}
	if u.watcher.attached() {
		return nil
	}
	fd, err := newSocket(familyOf(address), unix.SOCK_DGRAM)
	if err != nil {
		return err
	}
	err = u.loop.attach(&u.watcher, u, fd)
	if err != nil {
		_ = unix.Close(fd)
	}
	return err
}

// Bind sets the local address. Port 0 picks a free one.
func (u *UDP) Bind(address netip.AddrPort, options BindOptions) error {
	if err := u.ensureSocket(address.Addr()); err != nil {
		return newError("bind", err)
	}
	if options.ReuseAddr {
		if err := setFlag(u.Fd(), unix.SOL_SOCKET, shareDatagramAddress, true); err != nil {
			return newError("bind", err)
		}
	}
	return newError("bind", bindInet(u.Fd(), address, options))
}

// Connect makes address the default destination and the only accepted source.
func (u *UDP) Connect(address netip.AddrPort) error {
	if err := u.ensureSocket(address.Addr()); err != nil {
		return newError("connect", err)
	}
	return newError("connect", retry(func() error { return unix.Connect(u.Fd(), toSockaddr(address)) }))
}

// Disconnect undoes Connect.
func (u *UDP) Disconnect() error {
	unspecified := unix.RawSockaddrAny{Addr: unix.RawSockaddr{Family: unix.AF_UNSPEC}}
	_, _, errno := unix.Syscall(unix.SYS_CONNECT, uintptr(u.Fd()),
		uintptr(unsafe.Pointer(&unspecified)), unsafe.Sizeof(unspecified.Addr))
	// The BSDs disconnect, and then complain of the address.
	if errno == 0 || errno == syscall.EAFNOSUPPORT || errno == syscall.EINVAL {
		return nil
	}
	return newError("disconnect", errno)
}

// LocalAddr returns the address that the socket is bound to.
func (u *UDP) LocalAddr() (netip.AddrPort, error) { return localAddr(u.Fd()) }

// PeerAddr returns the address given to Connect.
func (u *UDP) PeerAddr() (netip.AddrPort, error) { return peerAddr(u.Fd()) }

// ReceiveStart calls onReceive in the poll phase with each datagram. data is lent
// from the loop's one buffer: copy what must outlive the call. An error, such as
// a refusal of an earlier send, does not stop reception.
func (u *UDP) ReceiveStart(onReceive func(data []byte, from netip.AddrPort, err error)) error {
	if !u.watcher.attached() {
		return newError("recvmsg", syscall.EBADF)
	}
	u.onReceive = onReceive
	u.setActive(true)
	u.loop.watch(&u.watcher, poller.Readable)
	return nil
}

// ReceiveStop undoes ReceiveStart.
func (u *UDP) ReceiveStop() {
	u.onReceive = nil
	u.setActive(false)
	u.loop.unwatch(&u.watcher, poller.Readable)
}

// TrySend sends the concatenation of buffers as one datagram, to the connected
// peer if to is the zero value. It fails with EAGAIN if it would have to wait.
func (u *UDP) TrySend(to netip.AddrPort, buffers ...[]byte) error {
	if len(u.sends.items()) > 0 {
		return newError("send", syscall.EAGAIN)
	}
	return u.sendNow(to, buffers...)
}

// Send is TrySend, but waits for room if it must. done, which may be nil, runs
// afterwards, no sooner than the next pending pass.
func (u *UDP) Send(done func(err error), to netip.AddrPort, buffers ...[]byte) {
	if err := u.TrySend(to, buffers...); !errors.Is(err, syscall.EAGAIN) {
		u.loop.finishSoon(done, err)
		return
	}
	data := slices.Concat(buffers...)
	u.sends.push(datagram{data: data, to: to, done: done})
	u.queuedBytes += len(data)
	u.loop.scheduler.Retain()
	u.loop.watch(&u.watcher, poller.Writable)
}

// SendQueue returns the number and total size of the datagrams waiting for room.
func (u *UDP) SendQueue() (count, size int) { return len(u.sends.items()), u.queuedBytes }

func (u *UDP) sendNow(to netip.AddrPort, buffers ...[]byte) error {
	var address unix.Sockaddr
	if to.Addr().IsValid() {
		if err := u.ensureSocket(to.Addr()); err != nil {
			return newError("send", err)
		}
		address = toSockaddr(to)
	}
	_, err := unix.SendmsgBuffers(u.Fd(), buffers, nil, address, 0)
	if errors.Is(err, syscall.ENOBUFS) || errors.Is(err, syscall.EINTR) {
		err = syscall.EAGAIN
	}
	return newError("send", err)
}

func (u *UDP) finishSend(err error) {
	sent := u.sends.pop()
	u.queuedBytes -= len(sent.data)
	u.loop.scheduler.Release()
	u.loop.finishSoon(sent.done, err)
}

func (u *UDP) ready(events poller.Events) {
	if events&poller.Readable != 0 {
		u.receive()
	}
	if events&poller.Writable == 0 {
		return
	}
	for len(u.sends.items()) > 0 {
		next := u.sends.items()[0]
		err := u.sendNow(next.to, next.data)
		if errors.Is(err, syscall.EAGAIN) {
			return
		}
		u.finishSend(err)
	}
	u.loop.unwatch(&u.watcher, poller.Writable)
}

func (u *UDP) receive() {
	buffer := u.loop.lendReadBuffer()
	for reads := 0; reads < maxReadsPerTurn && u.onReceive != nil; reads++ {
		count, from, err := syscall.Recvfrom(u.Fd(), buffer, 0)
		if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EINTR) {
			return
		}
		count = max(count, 0)
		u.onReceive(buffer[:count:count], fromSockaddr(from), newError("recvmsg", err))
	}
}

// Close closes the socket at once, and fails waiting sends with ECANCELED. done,
// if not nil, runs in the close phase.
func (u *UDP) Close(done func()) {
	if !u.beginClose(done) {
		return
	}
	u.onReceive = nil
	for len(u.sends.items()) > 0 {
		u.finishSend(newError("send", syscall.ECANCELED))
	}
	if fd := u.Fd(); fd >= 0 {
		u.loop.detach(&u.watcher)
		_ = unix.Close(fd)
	}
}
