package fs

import (
	"github.com/gonode/gonode/jsbind"
	"github.com/gonode/gonode/uv"
)

// guardedFS is for walking a tree, where a link can lead out of what is permitted
// after the root has been checked.
type guardedFS struct {
	uv.FS
	host *jsbind.Host
}

func (g guardedFS) permit(access jsbind.Access, path string) error {
	if g.host.Guard == nil {
		return nil
	}
	return g.host.Permit(access, uv.FS{Dir: g.host.Dir}.Resolve(g.Resolve(path)))
}

func (g guardedFS) ReadDir(path string) ([]uv.Entry, error) {
	if err := g.permit(jsbind.ReadFiles, path); err != nil {
		return nil, err
	}
	return g.FS.ReadDir(path)
}

// permitLinks allows making symbolic links only to a script that may go anywhere.
// Another could swap one into a path between its check and its use.
func (g guardedFS) permitLinks() error {
	if err := g.host.Permit(jsbind.WriteFiles, "/"); err != nil {
		return err
	}
	return g.host.Permit(jsbind.ReadFiles, "/")
}
