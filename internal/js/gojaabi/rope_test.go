package gojaabi

import (
	"strings"
	"testing"
	"unsafe"
)

func TestOnlyALongSliceKeepsItsString(t *testing.T) {
	if err := Check(); err != nil {
		t.Fatal(err)
	}
	whole := strings.Repeat("a", 1e6)
	for length, wantShared := range map[int]bool{5: false, 30: false, 1e5: true} {
		part, _ := AsASCII(Substring(ASCII(whole), 0, length))
		if shared := unsafe.StringData(part) == unsafe.StringData(whole); len(part) != length || shared != wantShared {
			t.Errorf("a slice of %d has length %d, and shares storage: %t", length, len(part), shared)
		}
	}
}
