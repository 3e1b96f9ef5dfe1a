package gojaabi

import (
	"reflect"
	"testing"
)

//nolint:unused // The fields are there for their layout.
func TestMirrorsRefuseAChangedLayout(t *testing.T) {
	type node struct {
		count int
		next  *node
	}
	type same struct {
		count int
		next  *same
	}
	type renamed struct {
		total int
		next  *renamed
	}
	type retyped struct {
		count float64
		next  *retyped
	}
	type changedWithin struct {
		count int
		next  *retyped
	}
	type grown struct {
		count int
		next  *grown
		extra bool
	}

	for actual, want := range map[reflect.Type]bool{
		reflect.TypeFor[same]():          true,
		reflect.TypeFor[renamed]():       false,
		reflect.TypeFor[retyped]():       false,
		reflect.TypeFor[changedWithin](): false,
		reflect.TypeFor[grown]():         false,
	} {
		if got := (layoutCheck{}).matches(reflect.TypeFor[node](), actual); got != want {
			t.Errorf("%s: got %v, want %v", actual, got, want)
		}
	}
}

//nolint:unused // As above.
func TestAMirrorMayUsePaddingOnlyWhileItIsFree(t *testing.T) {
	type mirror struct {
		count int
		kind  uint8
		ours  bool `abi:"padding"`
	}
	type padded struct {
		count int
		kind  uint8
	}
	type filled struct {
		count int
		kind  uint8
		ours  bool
	}

	for actual, want := range map[reflect.Type]bool{reflect.TypeFor[padded](): true, reflect.TypeFor[filled](): false} {
		if got := (layoutCheck{}).matches(reflect.TypeFor[mirror](), actual); got != want {
			t.Errorf("%s: got %v, want %v", actual, got, want)
		}
	}
}
