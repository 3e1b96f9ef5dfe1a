package gonode

import (
	"cmp"

	"github.com/gonode/gonode/uv"
)

// Limits bounds what one runtime uses. A zero field has its default, and a negative one no
// limit. A [Command] has no defaults.
type Limits struct {
	// Memory is the bytes that the script's objects, strings and buffers may take. Past it the
	// runtime ends with [ErrMemory]. The default is 1 GiB.
	Memory int64
	// Descriptors counts open files and sockets. One more fails with EMFILE. The default is 4,096.
	Descriptors int
	// PoolJobs counts unfinished file and crypto operations. One more fails with EAGAIN. The
	// default is 100,000.
	PoolJobs int
	// HostCalls counts the [Async] functions in progress. One more rejects with EAGAIN. The
	// default is 10,000.
	HostCalls int
}

// limits returns the Limits with 0 for none.
func (c Config) limits() Limits {
	given, defaults := c.Limits, Limits{Memory: 1 << 30, Descriptors: 4096, PoolJobs: 100_000, HostCalls: 10_000}
	if c.Command != nil {
		defaults = Limits{}
	}
	return Limits{
		Memory:      max(cmp.Or(given.Memory, defaults.Memory), 0),
		Descriptors: max(cmp.Or(given.Descriptors, defaults.Descriptors), 0),
		PoolJobs:    max(cmp.Or(given.PoolJobs, defaults.PoolJobs), 0),
		HostCalls:   max(cmp.Or(given.HostCalls, defaults.HostCalls), 0),
	}
}

func quotaOf(limit int) *uv.Quota {
	if limit == 0 {
		return nil
	}
	return uv.NewQuota(limit)
}
