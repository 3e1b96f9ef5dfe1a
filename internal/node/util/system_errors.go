package util

import (
	"fmt"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// lastErrno is past the codes that libuv adds to the system's.
const lastErrno = 4096

func (m *module) errno(v value) syscall.Errno {
	if n := m.CheckNumber(v, "err"); n >= 0 || n != float64(v.ToInteger()) {
		panic(m.OutOfRange("err", "a negative integer", v))
	}
	return syscall.Errno(-v.ToInteger())
}

// isKnown reports whether an error number has a name such as ENOENT.
func isKnown(errno syscall.Errno) bool {
	return errno == lastErrno-2 || strings.HasPrefix(uv.ErrnoName(errno), "E")
}

func (m *module) addSystemErrors() {
	describer := func(describe func(syscall.Errno) string) jsbind.Native {
		return func(c jsbind.Call) value {
			if errno := m.errno(c.Argument(0)); isKnown(errno) {
				return m.String(describe(errno))
			}
			return m.String(fmt.Sprint("Unknown system error ", c.Argument(0)))
		}
	}
	m.add("getSystemErrorName", 1, describer(uv.ErrnoName))
	m.add("getSystemErrorMessage", 1, describer(uv.ErrnoMessage))
	m.add("getSystemErrorMap", 0, func(jsbind.Call) value {
		errors := m.Construct(m.Intrinsic("Map"))
		for errno := syscall.Errno(1); errno < lastErrno; errno++ {
			if isKnown(errno) {
				m.Invoke(errors, "set", m.Int(-int(errno)), m.Strings([]string{uv.ErrnoName(errno), uv.ErrnoMessage(errno)}))
			}
		}
		return errors
	})
	m.add("convertProcessSignalToExitCode", 1, func(c jsbind.Call) value {
		signal := unix.SignalNum(c.Argument(0).String())
		if signal == 0 {
			panic(m.InvalidArgValue("signalCode", c.Argument(0), "must be the name of a signal"))
		}
		return m.Int(128 + int(signal))
	})
}
