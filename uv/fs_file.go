package uv

import (
	"errors"
	"io"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

// File is an open descriptor. Like those of FS, its methods block and any
// goroutine may call them.
type File int

// CurrentPosition, as an offset, means the file's own position, which then moves.
const CurrentPosition int64 = -1

// Close closes the descriptor, and reports any write error that was delayed.
func (f File) Close() error {
	err := unix.Close(int(f))
	if errors.Is(err, syscall.EINTR) || errors.Is(err, syscall.EINPROGRESS) {
		return nil // it is closed all the same, so a retry could hit another file
	}
	return newError("close", err)
}

// Read makes one read at offset. It returns 0 and no error at the end of the file.
func (f File) Read(buffer []byte, offset int64) (int, error) {
	return f.transfer("read", unix.Read, unix.Pread, buffer, offset)
}

// Write writes data at offset. It writes less only if an error stops it after some
// progress; writing the rest then returns that error.
func (f File) Write(data []byte, offset int64) (int, error) {
	total := 0
	for {
		count, err := f.transfer("write", unix.Write, unix.Pwrite, data[total:], advance(offset, total))
		if err != nil && total == 0 {
			return 0, err
		}
		total += count
		if count == 0 || total == len(data) {
			return total, nil
		}
	}
}

func advance(offset int64, count int) int64 {
	if offset < 0 {
		return offset
	}
	return offset + int64(count)
}

func (f File) transfer(op string, sequential func(int, []byte) (int, error),
	positioned func(int, []byte, int64) (int, error), buffer []byte, offset int64,
) (count int, err error) {
	// macOS refuses a transfer of 2 GiB or more.
	buffer = buffer[:min(len(buffer), 1<<30)]
	err = retry(func() (err error) {
		if offset < 0 {
			count, err = sequential(int(f), buffer)
		} else {
			count, err = positioned(int(f), buffer, offset)
		}
		return err
	})
	return max(count, 0), newError(op, err)
}

// Readv fills buffers in order, stopping at the first that it cannot fill.
func (f File) Readv(buffers [][]byte, offset int64) (int, error) {
	return eachBuffer(f.Read, buffers, offset)
}

// Writev is Write for the concatenation of buffers.
func (f File) Writev(buffers [][]byte, offset int64) (int, error) {
	// Small pieces go in one call, which also keeps an append in one piece.
	const gatherLimit = 1 << 20
	size := 0
	for _, buffer := range buffers {
		size += len(buffer)
	}
	if len(buffers) > 1 && size <= gatherLimit {
		return f.Write(slices.Concat(buffers...), offset)
	}
	return eachBuffer(f.Write, buffers, offset)
}

func eachBuffer(transfer func([]byte, int64) (int, error), buffers [][]byte, offset int64) (int, error) {
	total := 0
	for _, buffer := range buffers {
		count, err := transfer(buffer, advance(offset, total))
		if err != nil && total == 0 {
			return 0, err
		}
		total += count
		if count < len(buffer) {
			break
		}
	}
	return total, nil
}

// WriteAll writes the whole of data at the current position, or says why not. If
// the descriptor is non-blocking, it waits for room.
func (f File) WriteAll(data []byte) error {
	for len(data) > 0 {
		count, err := f.Write(data, CurrentPosition)
		err = f.awaitIfBlocked(err, unix.POLLOUT)
		if err != nil {
			return err
		}
		data = data[count:]
	}
	return nil
}

// TryWrite writes as much to a pipe or socket as it takes at once, and returns how much that
// was. It needs no non-blocking mode, which would reach all who share the descriptor.
func (f File) TryWrite(data []byte) (int, error) {
	count, err := writeWithoutWaiting(int(f), data)
	switch {
	case err == nil, errors.Is(err, syscall.EAGAIN), errors.Is(err, syscall.EINTR):
		return max(count, 0), nil
	case errors.Is(err, syscall.EPIPE), errors.Is(err, syscall.ECONNRESET):
		return 0, newError("write", err)
	}
	return f.writeWhileReady(data)
}

func (f File) writeWhileReady(data []byte) (total int, err error) {
	for piece := range slices.Chunk(data, pipeAtom) {
		if ready, _ := unix.Poll([]unix.PollFd{{Fd: int32(f), Events: unix.POLLOUT}}, 0); ready < 1 {
			break
		}
		count, err := f.Write(piece, CurrentPosition)
		total += count
		if err != nil && ErrnoOf(err) != syscall.EAGAIN {
			return total, err
		}
		if count < len(piece) {
			break
		}
	}
	return total, nil
}

// ReadAll reads from the current position to the end. sizeHint is how much is
// expected, or 0 if that is unknown. More than limit bytes give io.ErrShortBuffer.
func (f File) ReadAll(sizeHint, limit int) ([]byte, error) {
	const growth = 16 << 10
	data := make([]byte, 0, sizeHint)
	for {
		if len(data) == cap(data) {
			data = slices.Grow(data, growth)
		}
		count, err := f.Read(data[len(data):cap(data)], CurrentPosition)
		data = data[:len(data)+count]

		switch {
		case len(data) > limit:
			return nil, io.ErrShortBuffer
		case err == nil && (count == 0 || len(data) == sizeHint):
			return data, nil
		}
		err = f.awaitIfBlocked(err, unix.POLLIN)
		if err != nil {
			return nil, err
		}
	}
}

// awaitIfBlocked turns EAGAIN into a wait. Standard streams can be non-blocking
// because of another process that shares them.
func (f File) awaitIfBlocked(err error, events int16) error {
	if err == nil || ErrnoOf(err) != syscall.EAGAIN {
		return err
	}
	return f.call("poll", func(fd int) error {
		_, err := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: events}}, -1)
		return err
	})
}

func (f File) call(op string, call func(fd int) error) error {
	return newError(op, retry(func() error { return call(int(f)) }))
}

// Stat describes the file.
func (f File) Stat() (status Stat, err error) {
	err = f.call("fstat", func(fd int) error { return statFile(fd, &status) })
	return status, err
}

// Sync waits until the file's data and metadata are on the device.
func (f File) Sync() error { return f.call("fsync", fullSync) }

// DataSync is Sync without the metadata that reading the data does not need.
func (f File) DataSync() error { return f.call("fdatasync", dataSync) }

// Truncate cuts or extends the file to size bytes.
func (f File) Truncate(size int64) error {
	return f.call("ftruncate", func(fd int) error { return unix.Ftruncate(fd, size) })
}

// Chmod sets the file's permission bits.
func (f File) Chmod(mode uint32) error {
	return f.call("fchmod", func(fd int) error { return unix.Fchmod(fd, mode) })
}

// Chown sets the file's owner and group. -1 leaves either as it is.
func (f File) Chown(uid, gid int) error {
	return f.call("fchown", func(fd int) error { return unix.Fchown(fd, uid, gid) })
}

// Utimes sets the times at which the file was last read and last modified.
func (f File) Utimes(accessed, modified Timespec) error {
	return f.call("futime", func(fd int) error { return setFileTimes(fd, accessed, modified) })
}
