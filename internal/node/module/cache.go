package module

import (
	"sync"

	"github.com/gonode/gonode/internal/lib/resolve"
	"github.com/gonode/gonode/jsbind"
)

// A Cache lets realms share compiled code. It keeps the latest version of each
// file. The zero value is ready, and safe for concurrent use.
type Cache struct {
	files sync.Map // of *cachedFile, by name
}

type cachedFile struct {
	source source
	result compilation
}

// SetCache makes a realm use a Cache. Call it before any module is loaded.
func SetCache(r *jsbind.Realm, cache *Cache) { loaderOf(r).shared = cache }

// FileSystem returns where a realm's modules come from.
func FileSystem(r *jsbind.Realm) resolve.FileSystem { return loaderOf(r).resolver.Files }

// Inherit makes a realm that has not started load modules from where its parent
// does, and share compiled code with it. It is for the parent's goroutine.
func Inherit(r, parent *jsbind.Realm) {
	from := loaderOf(parent)
	if from.shared == nil {
		from.shared = new(Cache)
	}
	SetCache(r, from.shared)
	SetFileSystem(r, from.resolver.Files)
}

func (c *Cache) get(s source, compile func() compilation) compilation {
	if c == nil {
		return compile()
	}
	if known, ok := c.files.Load(s.filename); ok && known.(*cachedFile).source == s {
		return known.(*cachedFile).result
	}
	result := compile()
	c.files.Store(s.filename, &cachedFile{s, result})
	return result
}
