package timers

// A timerList holds the armed timers of one delay, oldest first.
type timerList struct {
	delay       int64
	expiry      int64  // no timer in the list is due before this
	sequence    uint64 // orders lists that expire together
	index       int    // in the listHeap
	first, last *Timer
}

func (l *timerList) append(t *Timer) {
	t.list, t.prev = l, l.last
	if l.last != nil {
		l.last.next = t
	} else {
		l.first = t
	}
	l.last = t
}

func (l *timerList) unlink(t *Timer) {
	if t.prev != nil {
		t.prev.next = t.next
	} else {
		l.first = t.next
	}
	if t.next != nil {
		t.next.prev = t.prev
	} else {
		l.last = t.prev
	}
	t.list, t.prev, t.next = nil, nil, nil
}

// listHeap implements heap.Interface.
type listHeap []*timerList

func (h listHeap) Len() int { return len(h) }

func (h listHeap) Less(i, j int) bool {
	if h[i].expiry != h[j].expiry {
		return h[i].expiry < h[j].expiry
	}
	return h[i].sequence < h[j].sequence
}

func (h listHeap) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].index, h[j].index = i, j
}

func (h *listHeap) Push(item any) {
	list := item.(*timerList)
	list.index = len(*h)
	*h = append(*h, list)
}

func (h *listHeap) Pop() any {
	last := len(*h) - 1
	list := (*h)[last]
	(*h)[last], *h = nil, (*h)[:last]
	return list
}
