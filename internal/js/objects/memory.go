package objects

// largeAllocation is the size from which a script can allocate faster than sampling would notice.
const largeAllocation = 1 << 10

// ValueSize is the bytes that one element of an array takes.
const ValueSize = 16

// LimitMemory makes the realm call admit before a large allocation. That does not return if
// there is no room.
func (r *Realm) LimitMemory(limit int64, admit func(bytes int64)) {
	r.memoryLimit, r.admit = float64(limit), admit
}

// Reserve comes before an allocation whose size a script chose.
func (r *Realm) Reserve(bytes float64) {
	if bytes >= largeAllocation && r.admit != nil {
		r.admit(int64(min(bytes, 1<<62)))
	}
}

// Building makes an array that only Go code holds count towards the realm's size, while scripts
// supply its elements. A deferred Built must follow.
func (r *Realm) Building(array *Array) { r.building = append(r.building, array) }

// Built undoes the last Building.
func (r *Realm) Built() {
	last := len(r.building) - 1
	r.building[last], r.building = nil, r.building[:last]
}
