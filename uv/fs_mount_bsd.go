//go:build darwin || freebsd

package uv

import (
	"cmp"
	"os"

	"golang.org/x/sys/unix"
)

// anonymousFile makes a file with no name, which can only be read.
func anonymousFile(content []byte) (File, error) {
	temporary, err := os.CreateTemp("", "gonode-mount-")
	if err != nil {
		return -1, err
	}
	defer func() { _ = os.Remove(temporary.Name()) }()
	_, err = temporary.Write(content)
	err = cmp.Or(err, temporary.Close())
	if err != nil {
		return -1, err
	}
	return FS{}.Open(temporary.Name(), unix.O_RDONLY, 0)
}
