package module

import (
	"sync"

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
