package uv

import (
	"errors"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// maxDescriptorsPerRead bounds the descriptors that one message can carry.
const maxDescriptorsPerRead = 16

// Pipe is a Unix domain socket, a pipe or a FIFO. On Linux, a name that starts
// with a zero byte is in the abstract namespace and has no file.
type Pipe struct {
	Stream
}

// localSocket is the state that only a Unix domain socket has.
type localSocket struct {
	// file is the absolute path of the socket's file, if this handle created it.
	file string
	// files is where names are looked up.
	files FS

	passesDescriptors bool
	received          []int
}

// NewPipe returns a Pipe with no descriptor. Bind, Connect or Open gives it one.
func (l *Loop) NewPipe() *Pipe {
	return &Pipe{Stream{handle: handle{loop: l, kind: PipeKeeper}}}
}

func (p *Pipe) localSocket() *localSocket {
	if p.local == nil {
		p.local = &localSocket{}
	}
	return p.local
}

// Confine makes Bind and Connect reach only the files that gate admits.
func (p *Pipe) Confine(gate Gate) { p.localSocket().files.Gate = gate }

// withName runs call on a name for the socket that the pipe's Gate, if any, has admitted.
func (p *Pipe) withName(name string, last lastStep, call func(name string) error) error {
	if p.local == nil || p.local.files.Gate == nil || strings.HasPrefix(name, "\x00") {
		return call(name)
	}
	err := p.local.files.locate(name, Writing, last, func(at place) error { return withSocketPath(at, last, call) })
	if _, refused := errors.AsType[*RefusedError](err); refused {
		return syscall.EACCES
	}
	return err
}

// Bind creates a socket with the given name. Close removes its file.
func (p *Pipe) Bind(name string) error {
	if name == "" || p.watcher.attached() {
		return pathError("bind", name, syscall.EINVAL)
	}
	err := p.ensureSocket(unix.AF_UNIX)
	if err == nil {
		err = p.withName(name, keepEntry, func(name string) error { return unix.Bind(p.Fd(), unixAddress(name)) })
	}
	if errors.Is(err, syscall.ENOENT) {
		err = syscall.EACCES // what Node reports for a missing directory
	}
	if err == nil && name[0] != 0 {
		// The working directory may be another by the time of Close.
		p.localSocket().file, err = filepath.Abs(name)
	}
	return pathError("bind", name, err)
}

func unixAddress(name string) unix.Sockaddr {
	// Package unix would take a leading @ to mean the abstract namespace.
	if strings.HasPrefix(name, "@") {
		name = "./" + name
	}
	return &unix.SockaddrUnix{Name: name}
}

// Listen calls onConnection in the poll phase with each new connection, which it
// must eventually Close.
func (p *Pipe) Listen(backlog int, onConnection func(conn *Pipe, err error)) error {
	return newError("listen", p.listen(backlog, adopting(p.loop.NewPipe, onConnection)))
}

// Connect connects to the named socket and then calls done, whatever the outcome.
func (p *Pipe) Connect(name string, done func(err error)) {
	started := false
	err := p.withName(name, followLink, func(name string) error {
		started = true
		p.connect(unixAddress(name), func() error { return p.ensureSocket(unix.AF_UNIX) }, done)
		return nil
	})
	if !started {
		p.loop.finishSoon(done, newError("connect", err))
	}
}

// Share lets every user read from, or write to, the file that Bind created.
func (p *Pipe) Share(readable, writable bool) error {
	files, file := p.localSocket().files, p.localSocket().file
	status, err := files.Stat(file)
	if err != nil {
		return pathError("uv_pipe_chmod", file, err)
	}

	mode := status.Mode & 0o7777
	if readable {
		mode |= 0o444
	}
	if writable {
		mode |= 0o222
	}
	return pathError("uv_pipe_chmod", file, files.Chmod(file, mode))
}

// ReceiveDescriptors makes reads keep the descriptors that the peer passes, for
// TakeDescriptor. Otherwise the kernel closes them.
func (p *Pipe) ReceiveDescriptors() { p.localSocket().passesDescriptors = true }

// TakeDescriptor returns the oldest descriptor received, which the caller must
// close. One arrives no later than the first byte that was written with it.
func (p *Pipe) TakeDescriptor() (fd int, ok bool) {
	local := p.localSocket()
	if len(local.received) == 0 {
		return -1, false
	}
	fd, local.received = local.received[0], local.received[1:]
	return fd, true
}

// WriteDescriptor is Write, but passes fd to the peer along with data, which
// must not be empty. It closes fd when it is done with it: to keep one, pass a Dup.
func (p *Pipe) WriteDescriptor(done func(err error), data []byte, fd int) {
	request := writeRequest{done: done, passing: fd}
	if len(data) == 0 {
		request.dropDescriptor()
		p.loop.finishSoon(done, newError("write", syscall.EINVAL))
		return
	}
	p.enqueue(request, [][]byte{data})
}

func sendDescriptor(socket int, buffers [][]byte, fd int) (int, syscall.Errno) {
	return sendResult(unix.SendmsgBuffers(socket, buffers, unix.UnixRights(fd), nil, unix.MSG_NOSIGNAL))
}

func (l *localSocket) receive(socket int, buffer []byte) (int, syscall.Errno) {
	control := make([]byte, unix.CmsgSpace(4*maxDescriptorsPerRead))
	count, controlSize, _, _, err := unix.Recvmsg(socket, buffer, control, receiveCloseOnExec)
	if err != nil {
		return splitErrno(0, err)
	}

	// The kernel wrote these, so what does not parse is of another kind.
	messages, _ := unix.ParseSocketControlMessage(control[:controlSize])
	for i := range messages {
		descriptors, _ := unix.ParseUnixRights(&messages[i])
		for _, fd := range descriptors {
			unix.CloseOnExec(fd)
			l.received = append(l.received, fd)
		}
	}
	return count, 0
}

func (l *localSocket) release() {
	// The file goes before the socket does, or a successor's could be removed.
	if l.file != "" {
		_ = l.files.Unlink(l.file)
	}
	for _, fd := range l.received {
		_ = unix.Close(fd)
	}
	l.received = nil
}
