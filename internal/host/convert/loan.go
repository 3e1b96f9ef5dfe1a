package convert

import (
	"net/http"
	"sync/atomic"
	"time"

	"github.com/gonode/gonode/jsbind"
)

// A Loan is the arguments of one call that are not copied: streams, channels, functions and
// references. The zero value is ready to use, and a nil one never ends.
type Loan struct {
	revoked atomic.Bool
	uses    atomic.Int32 // those in progress

	// writers are those that the caller will look at once the call returns. They, and
	// onFlushed, belong to the loop.
	writers   []*hostStream
	onFlushed func()
	// response is set, before the call can return, if one of them is an HTTP response.
	response http.ResponseWriter
}

var errRevoked = &jsbind.CodedError{Code: "ERR_INVALID_STATE", Message: "The call that lent this value is over"}

// Lend is ToJS for an argument of a call.
func (c *Converter) Lend(loan *Loan, value any) (jsbind.Value, error) {
	defer c.lend(lending{loan: loan})()
	return c.ToJS(value)
}

// lending is the terms on which the conversion in progress hands values over.
type lending struct {
	loan        *Loan
	byReference bool
}

func (c *Converter) lend(terms lending) (restore func()) {
	outer := c.lending
	c.lending = terms
	return func() { c.lending = outer }
}

// CurrentLoan returns the loan of the value that is being converted, or nil.
func (c *Converter) CurrentLoan() *Loan { return c.loan }

// Check throws if the loan has been revoked.
func (l *Loan) Check(r *jsbind.Realm) {
	if l.isRevoked() {
		r.Check(errRevoked)
	}
}

func (l *Loan) isRevoked() bool { return l != nil && l.revoked.Load() }

// use runs f unless the loan has been revoked. Any goroutine may call it.
func (l *Loan) use(f func() error) error {
	if l == nil {
		return f()
	}
	l.uses.Add(1)
	defer l.uses.Add(-1)
	if l.revoked.Load() {
		return errRevoked
	}
	return f()
}

// Revoke makes every use fail from now on, and waits for any that is in progress. It gives up on
// one that is blocked, which a caller who has cancelled cannot be made to wait for.
func (l *Loan) Revoke() {
	if l == nil {
		return
	}
	l.revoked.Store(true)
	if !l.awaitUses() && l.response != nil {
		_ = http.NewResponseController(l.response).SetWriteDeadline(time.Now()) // Not every writer has one.
		l.awaitUses()
	}
}

func (l *Loan) awaitUses() (over bool) {
	const patience = time.Second
	for began := time.Now(); l.uses.Load() > 0; time.Sleep(time.Millisecond) {
		if time.Since(began) > patience {
			return false
		}
	}
	return true
}

// Return ends the loan of a call that was not cancelled, if it holds an HTTP response. Nothing
// may be written to one after its handler has returned.
func (l *Loan) Return() {
	if l != nil && l.response != nil {
		l.Revoke()
	}
}

// AfterWrites calls f once the writers have been given all that the script has written to them.
func (l *Loan) AfterWrites(f func()) {
	l.onFlushed = f
	l.checkFlushed()
}

// HasWriters reports whether AfterWrites could have to wait.
func (l *Loan) HasWriters() bool { return l != nil && len(l.writers) > 0 }

func (l *Loan) checkFlushed() {
	if l == nil || l.onFlushed == nil {
		return
	}
	for _, s := range l.writers {
		if s.writing {
			return
		}
	}
	flushed := l.onFlushed
	l.onFlushed = nil
	flushed()
}
