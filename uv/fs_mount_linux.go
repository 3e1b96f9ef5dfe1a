package uv

import "golang.org/x/sys/unix"

// anonymousFile makes a file with no name, which can only be read.
func anonymousFile(content []byte) (File, error) {
	fd, err := unix.MemfdCreate("mount", unix.MFD_CLOEXEC|unix.MFD_ALLOW_SEALING)
	if err != nil {
		return -1, err
	}
	err = File(fd).WriteAll(content)
	if err == nil {
		_, err = unix.Seek(fd, 0, unix.SEEK_SET)
	}
	if err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_ADD_SEALS, unix.F_SEAL_WRITE|unix.F_SEAL_GROW|unix.F_SEAL_SHRINK)
	}
	if err != nil {
		_ = unix.Close(fd)
		return -1, err
	}
	return File(fd), nil
}
