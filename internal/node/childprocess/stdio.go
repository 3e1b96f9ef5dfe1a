package childprocess

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/internal/node/events"
	"github.com/gonode/gonode/internal/node/net"
	"github.com/gonode/gonode/internal/node/process"
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

type slotKind uint8

const (
	ignored slotKind = iota
	piped
	messaging
	inherited
	// relayed is an inherited output that the embedder gave as a plain io.Writer.
	relayed
)

// A slot is one entry of the stdio option.
type slot struct {
	kind slotKind
	fd   int
	// lender is the socket whose descriptor is inherited, if there is one.
	lender *net.Socket
	// pipe is our end, once the slot is connected.
	pipe *uv.Pipe
}

// expandStdio turns the one-word form of the stdio option into the array form.
func expandStdio(r *jsbind.Realm, stdio value) []value {
	switch {
	case !stdio.ToBoolean():
		return nil
	case jsbind.IsArray(stdio):
		return r.CheckArray(stdio, "stdio")
	case goja.IsString(stdio) && slices.Contains([]string{"pipe", "overlapped", "ignore", "inherit"}, stdio.String()):
		return []value{stdio, stdio, stdio}
	}
	panic(r.InvalidArgValue("stdio", stdio, "is invalid"))
}

func parseStdio(r *jsbind.Realm, stdio value) []slot {
	entries := expandStdio(r, stdio)
	slots := make([]slot, max(len(entries), 3))
	channels := 0
	for i := range slots {
		slots[i] = parseSlot(r, i, events.Arg(entries, i))
		if slots[i].kind == messaging {
			channels++
		}
	}
	if channels > 1 {
		panic(r.Error("ERR_IPC_ONE_PIPE", "Child process can have only one IPC pipe"))
	}
	return slots
}

func parseSlot(r *jsbind.Realm, index int, entry value) slot {
	switch {
	case jsbind.IsNullish(entry) && index > process.Stderr:
		return slot{kind: ignored}
	case jsbind.IsNullish(entry), goja.IsNumber(entry) && entry.ToInteger() < 0:
		return slot{kind: piped}
	case goja.IsNumber(entry):
		return inherit(r, int(entry.ToInteger()))
	case goja.IsString(entry):
		return namedSlot(r, index, entry)
	case goja.IsNumber(jsbind.Get(entry, "fd")):
		return inherit(r, int(jsbind.Get(entry, "fd").ToInteger()))
	}
	if fd := socketDescriptor(entry); fd >= 0 {
		return slot{kind: inherited, fd: fd, lender: net.SocketOf(entry)}
	}
	panic(r.InvalidArgValue("stdio", entry, "is invalid"))
}

func namedSlot(r *jsbind.Realm, index int, name value) slot {
	switch name.String() {
	case "ignore":
		return slot{kind: ignored}
	case "pipe", "overlapped":
		return slot{kind: piped}
	case "ipc":
		return slot{kind: messaging}
	case "inherit":
		return inherit(r, index)
	}
	panic(r.TypeError("ERR_INVALID_SYNC_FORK_INPUT",
		"Asynchronous forks do not support Buffer, TypedArray, DataView or string input: %s", r.Hooks.Inspect(r, name)))
}

// inherit takes 0, 1 and 2 to mean the realm's standard streams, which need not be
// the process's.
func inherit(r *jsbind.Realm, fd int) slot {
	if fd > process.Stderr {
		return slot{kind: inherited, fd: fd}
	}
	if actual, ok := stdio.Descriptor(r, fd); ok {
		return slot{kind: inherited, fd: actual}
	}
	if fd == process.Stdin {
		return slot{kind: ignored}
	}
	return slot{kind: relayed, fd: fd}
}

// connect creates the pipes that the slots need.
func connect(loop *uv.Loop, slots []slot) []uv.Stdio {
	stdio := make([]uv.Stdio, len(slots))
	for i := range slots {
		switch s := &slots[i]; s.kind {
		case piped, messaging, relayed:
			s.pipe = loop.NewPipe()
			stdio[i] = uv.ConnectPipe(s.pipe)
		case inherited:
			stdio[i] = uv.InheritFD(s.fd)
		case ignored:
		}
	}
	return stdio
}

func closePipes(slots []slot) {
	for _, s := range slots {
		if s.pipe != nil {
			s.pipe.Close(nil)
		}
	}
}

// drain passes all that a pipe gives to receive, and then closes it.
func drain(pipe *uv.Pipe, receive func(data []byte), closed func()) {
	err := pipe.ReadStart(func(data []byte, err error) {
		if err != nil {
			pipe.Close(closed)
		} else {
			receive(data)
		}
	})
	if err != nil {
		pipe.Close(closed)
	}
}

func (s *slot) relay(r *jsbind.Realm, closed func()) {
	drain(s.pipe, func(data []byte) { _ = stdio.Write(r, s.fd, data) }, closed) // as the console ignores errors
}
