package builtins

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"

	"github.com/dop251/goja"

	"github.com/gonode/gonode/internal/js/gojaabi"
	"github.com/gonode/gonode/internal/js/objects"
)

// goja's string methods allocate a copy of their receiver, and of each character or part
// that they return. These work on a string's own storage.

func (r *Realm) replaceStringMethods() {
	texts := r.StringPrototype
	texts.Shortcut("charCodeAt", r.charCodeAt)
	texts.Shortcut("codePointAt", r.codePointAt)
	texts.Shortcut("charAt", charAt)
	texts.Shortcut("slice", sliceString)
	texts.Shortcut("substring", substring)
	texts.Shortcut("substr", substr)
	texts.Shortcut("indexOf", r.indexInString)
	texts.Shortcut("includes", includesString)
	texts.Shortcut("startsWith", startsWith)
	texts.Shortcut("endsWith", endsWith)
	texts.Shortcut("split", r.split)
	texts.Shortcut("replace", r.replacer(false))
	texts.Shortcut("replaceAll", r.replacer(true))
	texts.Shortcut("at", characterAt)
	texts.Shortcut("normalize", normalize)
	texts.Shortcut("trim", trimmer(true, true))
	texts.Shortcut("trimStart", trimmer(true, false))
	texts.Shortcut("trimEnd", trimmer(false, true))
	texts.Shortcut("toLowerCase", caseChanger(strings.ToLower))
	texts.Shortcut("toUpperCase", caseChanger(strings.ToUpper))
	texts.Shortcut("concat", r.concatStrings)
	texts.Shortcut("toString", r.thisString)
	texts.Shortcut("valueOf", r.thisString)

	r.Global.Amend(objects.NameKey("String"), func(class Value) {
		statics := r.Adopt(class.(*goja.Object))
		statics.Shortcut("fromCharCode", fromCharCode)
		statics.Shortcut("fromCodePoint", fromCodePoint)
	})
}

// thisString also covers the prototype, which goja no longer knows for a string.
func (r *Realm) thisString(call Call) Value {
	if gojaabi.IsString(call.This) {
		return call.This
	}
	if gojaabi.Identical(call.This, r.StringPrototype.Value()) {
		return gojaabi.EmptyString
	}
	return nil
}

// unitAt reports whether the receiver is a string that has a code unit at the position given.
func unitAt(call Call) (uint16, bool) {
	index, isInteger := gojaabi.AsInteger(call.Argument(0))
	text, _ := gojaabi.TextOf(call.This)
	if !isInteger || uint64(index) >= uint64(text.Len()) {
		return 0, false
	}
	return text.At(int(index)), true
}

func (r *Realm) charCodeAt(call Call) Value {
	if unit, ok := unitAt(call); ok {
		return r.Machine.Integer(int64(unit))
	}
	if _, isInteger := gojaabi.AsInteger(call.Argument(0)); isInteger && gojaabi.IsString(call.This) {
		return goja.NaN()
	}
	return nil
}

func (r *Realm) codePointAt(call Call) Value {
	if unit, ok := unitAt(call); ok && !utf16.IsSurrogate(rune(unit)) {
		return r.Machine.Integer(int64(unit))
	}
	return nil
}

func charAt(call Call) Value {
	if unit, ok := unitAt(call); ok {
		return gojaabi.Character(unit)
	}
	return nil
}

func characterAt(call Call) Value {
	index, isInteger := gojaabi.AsInteger(call.Argument(0))
	text, _ := gojaabi.TextOf(call.This)
	if index < 0 {
		index += int64(text.Len())
	}
	if !isInteger || uint64(index) >= uint64(text.Len()) {
		return nil
	}
	return gojaabi.Character(text.At(int(index)))
}

// normalize knows that ASCII is in every form.
func normalize(call Call) Value {
	text, isString := gojaabi.TextOf(call.This)
	form, _ := gojaabi.AsASCII(call.Argument(0))
	isKnown := gojaabi.IsUndefined(call.Argument(0)) || slices.Contains([]string{"NFC", "NFD", "NFKC", "NFKD"}, form)
	if !isString || text.Units != nil || !isKnown {
		return nil
	}
	return call.This
}

// fromCodePoint is for one that is a code unit.
func fromCodePoint(call Call) Value {
	if code, ok := gojaabi.AsInteger(call.Argument(0)); ok && len(call.Arguments) == 1 && uint64(code) <= math.MaxUint16 {
		return gojaabi.Character(uint16(code))
	}
	return nil
}

func fromCharCode(call Call) Value {
	var short [16]uint16
	units := short[:0]
	for _, argument := range call.Arguments {
		code, ok := gojaabi.AsInteger(argument)
		if !ok {
			return nil
		}
		units = append(units, uint16(code))
	}
	return gojaabi.FromUnits(units)
}

func sliceString(call Call) Value {
	length, isString := gojaabi.LengthOf(call.This)
	start, hasStart := relativePosition(call.Argument(0), length, 0)
	end, hasEnd := relativePosition(call.Argument(1), length, length)
	if !isString || !hasStart || !hasEnd {
		return nil
	}
	return gojaabi.Substring(call.This, start, max(start, end))
}

func substring(call Call) Value {
	length, isString := gojaabi.LengthOf(call.This)
	start, hasStart := position(call.Argument(0), length, 0)
	end, hasEnd := position(call.Argument(1), length, length)
	if !isString || !hasStart || !hasEnd {
		return nil
	}
	return gojaabi.Substring(call.This, min(start, end), max(start, end))
}

func substr(call Call) Value {
	length, isString := gojaabi.LengthOf(call.This)
	start, hasStart := relativePosition(call.Argument(0), length, 0)
	count, hasCount := position(call.Argument(1), length-start, length-start)
	if !isString || !hasStart || !hasCount {
		return nil
	}
	return gojaabi.Substring(call.This, start, start+count)
}

// A search is the receiver and first argument of a call, when both are strings.
type search struct{ text, sought gojaabi.Text }

func searchOf(call Call) (search, bool) {
	text, isString := gojaabi.TextOf(call.This)
	sought, isStringToo := gojaabi.TextOf(call.Argument(0))
	return search{text, sought}, isString && isStringToo
}

// from returns the first position of what is sought, from start on, or -1.
func (s *search) from(start int) int {
	switch {
	case s.sought.Len() == 0:
		return start
	case s.text.Units == nil && s.sought.Units != nil:
		return -1
	case s.text.Units == nil:
		if found := strings.Index(s.text.ASCII[start:], s.sought.ASCII); found >= 0 {
			return start + found
		}
		return -1
	}

	for first := s.sought.At(0); ; start++ {
		skipped := slices.Index(s.text.Units[start:], first)
		if skipped < 0 {
			return -1
		}
		start += skipped
		if s.isAt(start) {
			return start
		}
	}
}

func (s *search) isAt(start int) bool {
	if start < 0 || start+s.sought.Len() > s.text.Len() {
		return false
	}
	if s.text.Units == nil {
		return s.sought.Units == nil && strings.HasPrefix(s.text.ASCII[start:], s.sought.ASCII)
	}
	for i := range s.sought.Len() {
		if s.text.Units[start+i] != s.sought.At(i) {
			return false
		}
	}
	return true
}

// firstPosition is for indexOf and includes.
func firstPosition(call Call) (found int, ok bool) {
	s, ok := searchOf(call)
	start, hasStart := position(call.Argument(1), s.text.Len(), 0)
	if !ok || !hasStart {
		return 0, false
	}
	return s.from(start), true
}

func (r *Realm) indexInString(call Call) Value {
	if found, ok := firstPosition(call); ok {
		return r.Machine.Integer(int64(found))
	}
	return nil
}

func includesString(call Call) Value {
	if found, ok := firstPosition(call); ok {
		return gojaabi.Boolean(found >= 0)
	}
	return nil
}

func startsWith(call Call) Value {
	s, ok := searchOf(call)
	start, hasStart := position(call.Argument(1), s.text.Len(), 0)
	if !ok || !hasStart {
		return nil
	}
	return gojaabi.Boolean(s.isAt(start))
}

func endsWith(call Call) Value {
	s, ok := searchOf(call)
	end, hasEnd := position(call.Argument(1), s.text.Len(), s.text.Len())
	if !ok || !hasEnd {
		return nil
	}
	return gojaabi.Boolean(s.isAt(end - s.sought.Len()))
}

func (r *Realm) split(call Call) Value {
	s, ok := searchOf(call)
	limit, isInteger := gojaabi.AsInteger(call.Argument(1))
	if !ok || !isInteger && !gojaabi.IsUndefined(call.Argument(1)) {
		return nil
	}
	most := int(uint32(limit))
	if !isInteger {
		most = s.text.Len() + 1
	}

	if s.sought.Len() == 0 {
		parts := r.NewBlankArray(0, min(most, s.text.Len()))
		for i := range min(most, s.text.Len()) {
			parts.Append(gojaabi.Character(s.text.At(i)))
		}
		return parts.Value()
	}

	parts := r.NewBlankArray(0, 4)
	for start := 0; start <= s.text.Len() && parts.Len() < most; {
		end := s.from(start)
		if end < 0 {
			end = s.text.Len()
		}
		parts.Append(gojaabi.Substring(call.This, start, end))
		start = end + s.sought.Len()
	}
	return parts.Value()
}

// replacer is for a string that is sought, and a replacement that has no $ pattern.
func (r *Realm) replacer(all bool) gojaabi.Native {
	return func(call Call) Value {
		s, ok := searchOf(call)
		replacement, isString := gojaabi.TextOf(call.Argument(1))
		if !ok || !isString || s.sought.Len() == 0 || strings.Contains(replacement.ASCII, "$") || slices.Contains(replacement.Units, '$') {
			return nil
		}

		parts, start := make([]Value, 0, 2), 0
		for end := s.from(0); end >= 0; end = s.from(start) {
			parts, start = append(parts, gojaabi.Substring(call.This, start, end)), end+s.sought.Len()
			if !all {
				break
			}
		}
		if len(parts) == 0 {
			return call.This
		}
		r.CheckStringLength(float64(s.text.Len()) + float64(len(parts))*float64(replacement.Len()-s.sought.Len()))
		return gojaabi.Join(append(parts, gojaabi.Substring(call.This, start, s.text.Len())), call.Argument(1))
	}
}

func trimmer(atStart, atEnd bool) gojaabi.Native {
	isSpace := func(unit uint16) bool {
		const nextLine, byteOrderMark = 0x85, 0xFEFF
		return unit == byteOrderMark || unit != nextLine && unicode.IsSpace(rune(unit))
	}
	return func(call Call) Value {
		text, isString := gojaabi.TextOf(call.This)
		if !isString {
			return nil
		}
		start, end := 0, text.Len()
		for atStart && start < end && isSpace(text.At(start)) {
			start++
		}
		for atEnd && start < end && isSpace(text.At(end-1)) {
			end--
		}
		return gojaabi.Substring(call.This, start, end)
	}
}

func caseChanger(change func(string) string) gojaabi.Native {
	return func(call Call) Value {
		text, isString := gojaabi.TextOf(call.This)
		if !isString || text.Units != nil {
			return nil
		}
		if changed := change(text.ASCII); changed != text.ASCII {
			return gojaabi.ASCII(changed)
		}
		return call.This
	}
}

func (r *Realm) concatStrings(call Call) Value {
	if gojaabi.IsNullish(call.This) {
		return nil
	}
	joined := r.ToString(call.This)
	for i := range call.Arguments {
		joined = r.Concat(joined, r.ToString(call.Argument(i)))
	}
	return joined
}
