package process

import "github.com/gonode/gonode/jsbind"

// ExistingStream returns process.stdout or process.stderr if the script has
// touched it, and so could have patched it. Otherwise it returns nil.
func ExistingStream(r *jsbind.Realm, fd int) *jsbind.Object {
	if p := jsbind.Existing[process](r); p != nil && p.stdio[fd] != nil {
		return p.Object.Get(stdioNames[fd]).ToObject(r.VM)
	}
	return nil
}
