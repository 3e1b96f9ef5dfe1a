package sqlite

import "github.com/ncruces/go-sqlite3"

const (
	// leastMemory and mostMemory bound what one connection is allowed.
	leastMemory = 8 << 20
	mostMemory  = 2<<30 - 1<<16
	// idleMemory is about what a connection holds besides its pages.
	idleMemory = 256 << 10
)

// connectionMemory is what one connection may use. Past it, a statement fails.
func (m *module) connectionMemory() int64 {
	if limit := m.Host.NativeMemory; limit > 0 {
		return min(max(limit, leastMemory), mostMemory)
	}
	return mostMemory
}

// chargeMemory ends a runtime whose connections together hold more than its limit.
func (c *connection) chargeMemory() {
	m := c.m
	if m.Host.NativeMemory <= 0 {
		return
	}
	pages, _, _ := c.Status(sqlite3.DBSTATUS_CACHE_USED, false) // Only an unknown status fails.
	m.memory += idleMemory + pages - c.memory
	c.memory = idleMemory + pages
	if m.memory > m.Host.NativeMemory {
		m.Engine.Objects().Reserve(float64(m.memory))
	}
}
