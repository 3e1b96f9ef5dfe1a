package terminal

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// A Key is one key press, as a terminal reports it.
type Key struct {
	Sequence          string
	Name              string // empty for a character without one, such as "é"
	Code              string // an escape sequence without its modifiers, such as "[A"
	Ctrl, Meta, Shift bool
}

// ReadKey decodes the key that input starts with. It returns false if input
// ends inside an escape sequence.
func ReadKey(input string) (Key, bool) {
	rest := strings.TrimPrefix(strings.TrimPrefix(input, "\x1b"), "\x1b")
	escaped := len(rest) < len(input)
	if rest == "" {
		return Key{Sequence: input, Name: "escape", Meta: true}, false
	}
	if escaped && (rest[0] == '[' || rest[0] == 'O') {
		key, size := readSequence(rest)
		key.Sequence = input[:len(input)-len(rest)+size]
		return key, size > 0
	}

	c, size := utf8.DecodeRuneInString(rest)
	key := Key{Sequence: input[:len(input)-len(rest)+size], Meta: escaped}
	switch {
	case c == '\r':
		key.Name = "return"
	case c == '\n':
		key.Name = "enter"
	case c == '\t':
		key.Name = "tab"
	case c == '\b', c == 0x7f:
		key.Name = "backspace"
	case c == 0x1b:
		key.Name = "escape"
	case c == ' ':
		key.Name = "space"
	case c <= 0x1a && !escaped:
		key.Name, key.Ctrl = string(c+'a'-1), true
	case '0' <= c && c <= '9', 'a' <= c|0x20 && c|0x20 <= 'z':
		key.Name, key.Shift = string(c|0x20), 'A' <= c && c <= 'Z'
	}
	return key, true
}

// readSequence decodes what follows the escape: "[" or "O", numbers and a final
// character. The size is 0 if the sequence is incomplete.
func readSequence(s string) (key Key, size int) {
	const maxParameters = len("200;10")
	start := 1
	if strings.HasPrefix(s, "[[") {
		start = 2
	}
	end := min(len(s)-len(strings.TrimLeft(s[start:], "0123456789;")), start+maxParameters)
	if end == len(s) {
		return key, 0
	}
	_, finalSize := utf8.DecodeRuneInString(s[end:])
	final := s[end : end+finalSize]
	number, modifier, hasModifier := strings.Cut(s[start:end], ";")
	if !strings.Contains("~^$", final) && len(number) <= 1 {
		if !hasModifier {
			modifier = number
		}
		number = ""
	}
	if bits, err := strconv.Atoi(modifier); err == nil {
		bits--
		key.Shift, key.Meta, key.Ctrl = bits&1 != 0, bits&10 != 0, bits&4 != 0
	}

	key.Code = s[:start] + number + final
	// rxvt marks modifiers by the final character.
	lookup, arrow := key.Code, number == "" && "a" <= final && final <= "e"
	key.Shift = key.Shift || final == "$" || key.Code == "[Z" || arrow && s[0] == '['
	key.Ctrl = key.Ctrl || final == "^" || arrow && s[0] == 'O'
	if arrow {
		lookup = strings.ToUpper(lookup)
	} else if number != "" && strings.Contains("^$", final) {
		lookup = "[" + number + "~"
	}
	key.Name = sequenceName(lookup)
	return key, end + finalSize
}

func sequenceName(code string) string {
	const names = " [A=up [B=down [C=right [D=left [E=clear [F=end [H=home [Z=tab [P=f1 [Q=f2 [R=f3 [S=f4" +
		" OA=up OB=down OC=right OD=left OE=clear OF=end OH=home OP=f1 OQ=f2 OR=f3 OS=f4" +
		" [1~=home [2~=insert [3~=delete [4~=end [5~=pageup [6~=pagedown [7~=home [8~=end" +
		" [11~=f1 [12~=f2 [13~=f3 [14~=f4 [15~=f5 [17~=f6 [18~=f7 [19~=f8 [20~=f9 [21~=f10 [23~=f11 [24~=f12" +
		" [[A=f1 [[B=f2 [[C=f3 [[D=f4 [[E=f5 [[5~=pageup [[6~=pagedown [200~=paste-start [201~=paste-end "
	_, after, known := strings.Cut(names, " "+code+"=")
	if !known {
		return "undefined"
	}
	name, _, _ := strings.Cut(after, " ")
	return name
}
