package ring

import "testing"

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
