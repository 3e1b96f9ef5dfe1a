package engine

import (
	"slices"
	"unicode/utf16"

	"github.com/dop251/goja"
)

// matchIndices makes the `indices` of a match. goja discards the positions of
// groups, so the matcher runs again from where the match began.
func (r *Realm) matchIndices(match *goja.Object, repair repairedRegExp) *goja.Object {
	input := match.Get("input").(goja.String)

	// offsets holds the position of each character in code units.
	var chars []rune
	var offsets []int
	for i := 0; i < input.Length(); i++ {
		char := rune(input.CharAt(i))
		offsets = append(offsets, i)
		if repair.unicode && i+1 < input.Length() {
			if pair := utf16.DecodeRune(char, rune(input.CharAt(i+1))); pair > 0xFFFF {
				char = pair
				i++
			}
		}
		chars = append(chars, char)
	}
	offsets = append(offsets, input.Length())

	start, _ := slices.BinarySearch(offsets, int(match.Get("index").ToInteger()))
	found, err := repair.matcher.FindRunesMatchStartingAt(chars, start)
	if err != nil || found == nil {
		panic(r.stackOverflow())
	}

	var pairs []goja.Value
	names := goja.Undefined()
	for number, group := range found.Groups() {
		pair := goja.Undefined()
		if len(group.Captures) > 0 {
			pair = r.vm.NewArray(offsets[group.RuneIndex], offsets[group.RuneIndex+group.RuneLength])
		}
		pairs = append(pairs, pair)

		if name := repair.matcher.GroupNameFromNumber(number); name != "" && !isDigit(name[0]) {
			if goja.IsUndefined(names) {
				names = r.vm.CreateObject(nil)
			}
			if object := names.(*goja.Object); isNullish(object.Get(name)) {
				throwIf(object.Set(name, pair))
			}
		}
	}

	indices := r.newArray(pairs)
	throwIf(indices.Set("groups", names))
	return indices
}
