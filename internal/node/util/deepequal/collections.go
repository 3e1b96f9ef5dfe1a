package deepequal

import (
	"slices"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/brand"
	"github.com/gonode/gonode/internal/js/objects"
	"github.com/gonode/gonode/jsbind"
)

// elements returns the values of an array and, if it has holes, their indexes.
func (c *comparison) elements(array *goja.Object, length int64) (values []goja.Value, indexes []int64) {
	if stored, dense := objects.Elements(array); dense {
		return slices.Clone(stored), nil
	}
	for i := range length {
		value := array.GetIdx(i)
		if value == nil || goja.IsUndefined(value) && !c.read.Enumerable(array, c.realm.Int(int(i))) {
			break
		}
		values = append(values, value)
	}
	if int64(len(values)) == length {
		return values, nil
	}
	values = nil
	for _, key := range c.read.Keys(array, false) {
		if index, ok := brand.Index(key); ok {
			values, indexes = append(values, c.read.Get(array, key)), append(indexes, index)
		}
	}
	return values, indexes
}

func (c *comparison) arrays(a, b *goja.Object) bool {
	if have, isDense := objects.Elements(a); isDense && c.mode != Partial {
		if want, isDense := objects.Elements(b); isDense {
			return len(have) == len(want) && c.lists(have, want)
		}
	}

	aLength, bLength := a.Get("length").ToInteger(), b.Get("length").ToInteger()
	if aLength < bLength || aLength > bLength && c.mode != Partial {
		return false
	}
	have, haveIndexes := c.elements(a, aLength)
	want, wantIndexes := c.elements(b, bLength)
	if c.mode != Partial {
		return slices.Equal(haveIndexes, wantIndexes) && slices.EqualFunc(have, want, c.values)
	}
	for _, wanted := range want {
		at := slices.IndexFunc(have, func(v goja.Value) bool { return c.values(v, wanted) })
		if at < 0 {
			return false
		}
		have = have[at+1:]
	}
	return true
}

// collections compares two Maps or two Sets, in any order. Entries are paired by
// key where the key is in both, and otherwise by search.
func (c *comparison) collections(kind brand.Kind, a, b *goja.Object) bool {
	have, want := c.read.Entries(a), c.read.Entries(b)
	if len(have) < len(want) || len(have) > len(want) && c.mode != Partial {
		return false
	}
	paired := c.realm.Construct(c.realm.Intrinsic("Set"))
	want = slices.DeleteFunc(want, func(entry brand.Entry) bool {
		var same bool
		if kind == brand.Set {
			same = c.read.Call("Set.prototype.has", a, entry.Key).ToBoolean()
		} else {
			same = c.read.Call("Map.prototype.has", a, entry.Key).ToBoolean() &&
				c.values(c.read.Call("Map.prototype.get", a, entry.Key), entry.Value)
		}
		if same {
			c.read.Call("Set.prototype.add", paired, entry.Key)
		}
		return same
	})
	if len(want) == 0 {
		return true
	}
	have = slices.DeleteFunc(have, func(entry brand.Entry) bool {
		return jsbind.Truthy(c.read.Call("Set.prototype.has", paired, entry.Key))
	})

	for _, wanted := range want {
		matches := func(entry brand.Entry) bool {
			return c.values(entry.Key, wanted.Key) && (kind == brand.Set || c.values(entry.Value, wanted.Value))
		}
		// Trying both ends first keeps the same and the reverse order linear.
		if last := len(have) - 1; matches(have[0]) {
			have = have[1:]
		} else if last > 0 && matches(have[last]) {
			have = have[:last]
		} else if at := slices.IndexFunc(have[min(1, last):last], matches); at >= 0 {
			have = slices.Delete(have, at+1, at+2)
		} else {
			return false
		}
	}
	return true
}
