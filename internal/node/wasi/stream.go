package wasi

import (
	"io"

	wasmsys "github.com/tetratelabs/wazero/experimental/sys"

	"github.com/gonode/gonode/internal/node/buffer"
	"github.com/gonode/gonode/internal/web/webassembly"
	"github.com/gonode/gonode/jsbind"
)

// A stream is one of a module's standard streams. It goes through node:fs, which knows what a
// descriptor means in this runtime and whether the script may use it.
type stream struct {
	realm      *jsbind.Realm
	descriptor jsbind.Value
}

func (s stream) transfer(method string, data []byte) (count int, err error) {
	defer webassembly.CarryPanic()
	r := s.realm
	view := buffer.NewUint8Array(r, data[:len(data):len(data)])
	thrown := r.Try(func() {
		count = int(r.Invoke(r.Require("fs").(*jsbind.Object), method, s.descriptor, view).ToInteger())
	})
	if thrown == nil {
		return count, nil
	}
	if jsbind.Get(thrown, "code").String() == "EAGAIN" {
		return 0, wasmsys.EAGAIN
	}
	return 0, wasmsys.EIO
}

func (s stream) Read(data []byte) (int, error) {
	count, err := s.transfer("readSync", data)
	if count == 0 && err == nil {
		return 0, io.EOF
	}
	return count, err
}

func (s stream) Write(data []byte) (int, error) { return s.transfer("writeSync", data) }
