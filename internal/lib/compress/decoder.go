package compress

import (
	"bufio"
	"errors"
	"io"
	"runtime"
	"slices"
)

// decodeStep bounds the output of one step, however well the input is compressed.
const decodeStep = 256 << 10

var errClosed = errors.New("compress: closed")

// A decoding is the state of the code that reads a stream. The libraries pull
// their input, so that code blocks: in pause, until the caller supplies more
// input or takes the output.
type decoding struct {
	Options
	source *bufio.Reader // over Read
	input  []byte
	flush  Flush
	step   Step
	limit  int // of step.Output
	unread int // input that the library took, but found to lie after the stream
	pause  func() error
}

// Read gives the library input. It pauses when there is none and more may come.
func (d *decoding) Read(p []byte) (int, error) {
	for len(d.input) == 0 {
		if d.flush >= Finish {
			return 0, io.EOF
		}
		if err := d.pause(); err != nil {
			return 0, err
		}
	}
	n := copy(p, d.input)
	d.input = d.input[n:]
	d.step.Consumed += n
	return n, nil
}

// drain copies all that a library reader yields to the output, and to observe.
func (d *decoding) drain(reader io.Reader, observe io.Writer) error {
	// Reading can pause, which takes the output away, so it needs a buffer of its own.
	pool := d.Cache.pool(cacheKey{format: -1})
	buffer, ok := pool.Get().(*[32 << 10]byte)
	if !ok {
		buffer = new([32 << 10]byte)
	}
	defer pool.Put(buffer)
	for {
		n, err := reader.Read(buffer[:])
		_, _ = observe.Write(buffer[:n]) // A checksum cannot fail.
		if out := d.step.Output; len(out)+n > cap(out) && len(out) > 0 {
			d.step.Output = slices.Grow(out, max(len(out), 7*n))
		}
		d.step.Output = append(d.step.Output, buffer[:n]...)
		if len(d.step.Output) > d.limit {
			d.step.More = true
			if err := d.pause(); err != nil {
				return err
			}
		}
		if err == io.EOF {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// run decodes the whole stream, and settles the last step.
func (d *decoding) run() error {
	d.source = bufio.NewReaderSize(d, min(max(len(d.input), 512), 32<<10))
	err := d.decode()
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		if d.flush == Truncate {
			return nil
		}
		return &Error{"Z_BUF_ERROR", -5, "unexpected end of file"}
	}
	d.unread += d.source.Buffered()
	d.step.Consumed -= d.unread
	d.step.Trailing = err == nil && d.unread+len(d.input) > 0
	return err
}

func decodeAll(options Options, input []byte, flush Flush, limit int) (Step, error) {
	d := &decoding{Options: options, input: input, flush: flush, limit: limit, pause: func() error { return ErrTooLarge }}
	err := d.run()
	return d.step, err
}

// A decoder runs a decoding on a goroutine of its own, in turn with the caller.
type decoder struct {
	*decoding
	resume  chan struct{}
	paused  chan error // receives nil at a pause, and is closed at the end
	cleanup runtime.Cleanup
	started bool
	ended   bool
}

func newDecoder(options Options) *decoder {
	resume, paused := make(chan struct{}), make(chan error, 1)
	d := &decoder{resume: resume, paused: paused, decoding: &decoding{Options: options, limit: decodeStep - 1}}
	closed := false
	d.pause = func() error {
		if !closed {
			paused <- nil
			_, open := <-resume
			closed = !open
		}
		if closed {
			return errClosed
		}
		return nil
	}
	// A stream that a script drops half-way must not leave its goroutine behind.
	d.cleanup = runtime.AddCleanup(d, func(resume chan struct{}) { close(resume) }, resume)
	return d
}

func (d *decoder) Process(input []byte, flush Flush) (Step, error) {
	if d.ended {
		return Step{Trailing: len(input) > 0}, nil
	}
	if len(input) > 0 {
		d.input = input
	}
	d.flush, d.step = flush, Step{}
	if d.started {
		d.resume <- struct{}{}
	} else {
		d.started = true
		go func(decoding *decoding, paused chan<- error) {
			if err := decoding.run(); err != nil {
				paused <- err
			}
			close(paused)
		}(d.decoding, d.paused)
	}
	err, running := <-d.paused
	d.ended = err != nil || !running
	return d.step, err
}

func (d *decoder) Close() {
	if d.resume != nil {
		d.cleanup.Stop()
		close(d.resume)
		d.resume, d.ended = nil, true
	}
}
