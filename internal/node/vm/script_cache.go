package vm

import (
	"hash/maphash"

	"github.com/gonode/gonode/internal/js/engine"
	"github.com/gonode/gonode/internal/js/transform"
)

// A scriptCache keeps the scripts that are compiled again and again, as a test runner compiles its
// packages for each test file. One that is compiled only once costs a hash.
type scriptCache struct {
	seed    maphash.Seed
	seen    map[uint64]bool
	scripts map[transform.File]*engine.Script
	size    int
}

// A cache starts again when it passes either bound.
const maxSeenScripts, maxCachedText = 1 << 14, 16 << 20

func (c *scriptCache) reset() {
	*c = scriptCache{seed: maphash.MakeSeed(), seen: map[uint64]bool{}, scripts: map[transform.File]*engine.Script{}}
}

func (c *scriptCache) get(file transform.File, compile func() *engine.Script) *engine.Script {
	const overhead = 1 << 10 // What the shortest script takes, as if it were text.

	if known := c.scripts[file]; known != nil {
		return known
	}
	if len(c.seen) == maxSeenScripts || c.size > maxCachedText {
		c.reset()
	}

	script, hash := compile(), maphash.Comparable(c.seed, file)
	if c.seen[hash] {
		c.scripts[file] = script
		c.size += len(file.Text) + overhead
	}
	c.seen[hash] = true
	return script
}
