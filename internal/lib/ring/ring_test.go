package ring

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestItemsLeaveInOrderWhileTheQueueWrapsAndGrows(t *testing.T) {
	var q Queue[int]
	pushed, popped := 0, 0
	for pushed < 4*large {
		for range 3 {
			q.Push(pushed)
			pushed++
		}
		if got := q.Pop(); got != popped {
			t.Fatalf("got %d, want %d", got, popped)
		}
		popped++
	}

	for ; q.Len() > 0; popped++ {
		if got := q.Pop(); got != popped {
			t.Fatalf("got %d, want %d", got, popped)
		}
	}
	if popped != pushed || q.items != nil {
		t.Fatalf("popped %d of %d, and kept room for %d", popped, pushed, len(q.items))
	}
}

func TestAQueueAgreesWithASlice(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var q Queue[int]
	var want []int
	for item := range 5000 {
		switch choice := random.IntN(100); {
		case choice < 35:
			q.Push(item)
			want = append(want, item)
		case choice < 50:
			q.PushFront(item)
			want = slices.Insert(want, 0, item)
		case choice < 90 && len(want) > 0:
			if *q.Front() != want[0] || q.Pop() != want[0] {
				t.Fatalf("the front is not %d", want[0])
			}
			want = want[1:]
		case choice < 98:
			if got := q.Items(); !slices.Equal(got, want) {
				t.Fatalf("Items gave %v, want %v", got, want)
			}
		default:
			if got := q.Drain(); !slices.Equal(got, want) || q.Len() != 0 {
				t.Fatalf("Drain gave %v and left %d, want %v", got, q.Len(), want)
			}
			want = nil
		}
	}
}
