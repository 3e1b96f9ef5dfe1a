package gojaabi

import (
	"strconv"
	"strings"

	"github.com/dop251/goja/unistring"
)

// counterMark starts no real name: goja keeps those as ASCII, or as UTF-16 after a byte-order mark.
const counterMark = "\x80"

// CounterName returns the property whose read is decoded as a Count. That is how a counter gets
// through goja's compiler. The read must not be a callee.
func CounterName(index int) unistring.String {
	return unistring.String(counterMark + strconv.Itoa(index))
}

func (o *Operation) readCounter() {
	if digits, isCounter := strings.CutPrefix(string(o.Name), counterMark); isCounter {
		o.Opcode = Count
		o.N, _ = strconv.Atoi(digits) // CounterName wrote them.
	}
}
