// Package linked owns a doubly linked list whose links lie inside its members, so
// that adding one allocates nothing and removing one takes constant time.
package linked

// A Link is a value's place in at most one List. It must not be copied while in one.
type Link[T any] struct {
	value      *T
	list       *List[T]
	prev, next *Link[T]
}

// A List is empty when zero, and must not be copied after that.
type List[T any] struct {
	first, last *Link[T]
	length      int
}

// Len returns the number of members.
func (l *List[T]) Len() int { return l.length }

// First returns the first member, or nil.
func (l *List[T]) First() *T { return l.first.member() }

// PushFront adds value, by a link that is in no list.
func (l *List[T]) PushFront(value *T, link *Link[T]) { l.insert(value, link, nil, l.first) }

// PushBack adds value, by a link that is in no list.
func (l *List[T]) PushBack(value *T, link *Link[T]) { l.insert(value, link, l.last, nil) }

func (l *List[T]) insert(value *T, link, prev, next *Link[T]) {
	link.value, link.list = value, l
	l.join(prev, link)
	l.join(link, next)
	l.length++
}

// join makes neighbours of two links. Nil stands for that end of the list.
func (l *List[T]) join(prev, next *Link[T]) {
	if prev != nil {
		prev.next = next
	} else {
		l.first = next
	}
	if next != nil {
		next.prev = prev
	} else {
		l.last = prev
	}
}

// Listed reports whether the link is in a list.
func (k *Link[T]) Listed() bool { return k.list != nil }

// Next returns the member after this one, or nil.
func (k *Link[T]) Next() *T { return k.next.member() }

// Remove takes the link out of its list, and reports whether it was in one.
func (k *Link[T]) Remove() bool {
	if k.list == nil {
		return false
	}
	k.list.join(k.prev, k.next)
	k.list.length--
	*k = Link[T]{}
	return true
}

func (k *Link[T]) member() *T {
	if k == nil {
		return nil
	}
	return k.value
}
