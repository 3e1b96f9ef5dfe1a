package intl

import (
	"github.com/gonode/gonode/internal/lib/i18n/cldr"
	"github.com/gonode/gonode/internal/lib/i18n/collation"
	"github.com/gonode/gonode/internal/lib/i18n/dates"
	"github.com/gonode/gonode/internal/lib/i18n/langtag"
	"github.com/gonode/gonode/internal/lib/i18n/numbers"
	"github.com/gonode/gonode/jsbind"
)

// caches keep a runtime's formats, since a sort or a table asks for the same one many times.
// They are consulted after the options are read, so a script cannot observe them.
type caches struct {
	tags      cache[string, langtag.Tag]
	numbers   cache[localised[numbers.Options], *numbers.Format]
	dates     cache[localised[dates.Options], *dates.Format]
	collators cache[localised[collation.Options], *collation.Collator]
	localZone dates.Zone
}

func cachesOf(r *jsbind.Realm) *caches { return jsbind.Shared(r, func(*caches, *jsbind.Realm) {}) }

type localised[O comparable] struct {
	locale  cldr.Locale
	options O
}

// A cache starts again when it is full.
type cache[K comparable, V any] map[K]V

const cacheLimit = 256

func (c *cache[K, V]) get(key K, build func() V) V {
	value, found := (*c)[key]
	if found {
		return value
	}
	value = build()
	if *c == nil || len(*c) >= cacheLimit {
		*c = cache[K, V]{}
	}
	(*c)[key] = value
	return value
}

func cachedFormat[O comparable, F any](c *cache[localised[O], F], locale cldr.Locale, o O, build func(cldr.Locale, O) F) F {
	return c.get(localised[O]{locale, o}, func() F { return build(locale, o) })
}
