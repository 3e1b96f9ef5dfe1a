package process

import (
	"github.com/gonode/gonode/internal/host/stdio"
	"github.com/gonode/gonode/jsbind"
)

// The standard streams, by descriptor.
const (
	Stdin  = stdio.Stdin
	Stdout = stdio.Stdout
	Stderr = stdio.Stderr
)

var stdioNames = [...]string{Stdin: "stdin", Stdout: "stdout", Stderr: "stderr"}

// ExistingStream returns process.stdout or process.stderr if the script has
// touched it, and so could have patched it. Otherwise it returns nil.
func ExistingStream(r *jsbind.Realm, fd int) *jsbind.Object {
	if p := jsbind.Existing[process](r); p != nil && p.stdio[fd] != nil {
		return p.Object.Get(stdioNames[fd]).ToObject(r.VM)
	}
	return nil
}

// Print writes text to Stdout or Stderr as the console does: through the stream
// object if the script has one that it could have patched, and ignoring errors.
func Print(r *jsbind.Realm, fd int, text string) {
	if stream := ExistingStream(r, fd); stream != nil {
		r.Invoke(stream, "write", r.String(text))
		return
	}
	_ = stdio.Write(r, fd, []byte(text))
}
