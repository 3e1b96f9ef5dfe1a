package webstream

import (
	"bytes"

	"github.com/gonode/gonode/jsbind"
)

// A tee feeds two branches from one stream, at the pace of the faster.
type tee struct {
	*module
	source    *Readable
	reader    *Reader
	branches  [2]*Readable
	reasons   [2]jsbind.Value // not nil once a branch is cancelled
	cancelled *Promise
	reading   bool
	again     *Readable // a branch that pulled during a read
}

// Tee locks the stream and returns two that each get all of its chunks.
func (s *Readable) Tee() (first, second *Readable) {
	m := s.module
	t := &tee{module: m, source: s, reader: s.Lock(), cancelled: m.pending()}
	for i := range t.branches {
		source := Source{
			Pull:   func() *Promise { return t.pull(t.branches[i]) },
			Cancel: func(reason jsbind.Value) *Promise { return t.cancel(i, reason) },
		}
		if s.bytes != nil {
			t.branches[i] = NewByteStream(m.Realm, source)
		} else {
			t.branches[i] = m.newReadable(source, strategy{highWaterMark: 1}, m.resolved())
		}
	}
	t.reader.closed.then(nil, func(reason jsbind.Value) {
		t.finish(func(branch *Readable) { branch.Fail(reason) })
	})
	return t.branches[0], t.branches[1]
}

func (t *tee) pull(branch *Readable) *Promise {
	if t.reading {
		t.again = branch
		return nil
	}
	t.reading = true
	request := Request{
		// A chunk waits a microtask, so that an error of the source reaches the branches first.
		Chunk: func(chunk jsbind.Value) { t.QueueMicrotask(func() { t.deliver(chunk) }) },
		End:   func(jsbind.Value) { t.finish((*Readable).Close) },
		Fail:  func(jsbind.Value) {},
	}
	t.reader.byob = branch.bytes != nil && len(branch.bytes.fills) > 0
	if t.reader.byob {
		size := branch.bytes.fills[0].length - branch.bytes.fills[0].filled
		t.source.readInto(&fill{span: span{make([]byte, size), 0, size}, minimum: 1, class: "Uint8Array", elementSize: 1}, request)
	} else {
		t.reader.Read(request)
	}
	return nil
}

func (t *tee) deliver(chunk jsbind.Value) {
	t.again = nil
	if t.source.bytes != nil {
		data, _ := t.Bytes(chunk)
		t.branches[0].EnqueueBytes(bytes.Clone(data))
		t.branches[1].EnqueueBytes(data)
	} else {
		t.branches[0].enqueue(chunk)
		t.branches[1].enqueue(chunk)
	}
	t.reading = false
	if t.again != nil {
		t.pull(t.again)
	}
}

func (t *tee) finish(end func(branch *Readable)) {
	end(t.branches[0])
	end(t.branches[1])
	if t.reasons[0] == nil || t.reasons[1] == nil {
		t.cancelled.Fulfil(nil)
	}
}

func (t *tee) cancel(branch int, reason jsbind.Value) *Promise {
	t.reasons[branch] = reason
	if t.reasons[1-branch] != nil {
		t.source.Cancel(t.NewArray(t.reasons[:]...)).then(t.cancelled.Fulfil, t.cancelled.Reject)
	}
	return t.cancelled
}
