package term

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

const (
	// WriteTimeout is how long a terminal may take to accept one frame.
	WriteTimeout = 20 * time.Second
	// RestoreTimeout is how long it may take to accept its last output.
	RestoreTimeout = 5 * time.Second
)

// The states of a frameWriter.
const (
	idle int32 = iota
	writing
	behind // writing, and a newer frame was skipped
)

// buffers are shared, so that a terminal holds none between frames.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

// frameWriter writes one frame at a time from another goroutine, so that a terminal
// that reads slowly skips frames and never blocks Update.
type frameWriter struct {
	out      io.Writer
	caughtUp func()      // called when it is ready again after a skipped frame
	stalled  func()      // called when a write times out
	timeout  *time.Timer // of a frame
	state    atomic.Int32
	started  chan struct{}
	running  sync.WaitGroup
}

func newFrameWriter(out io.Writer, caughtUp, stalled func()) *frameWriter {
	return &frameWriter{out: out, caughtUp: caughtUp, stalled: stalled, started: make(chan struct{}), timeout: time.AfterFunc(proto.Never, stalled)}
}

// write sends what appendFrame produces, unless the last frame is still being written.
func (w *frameWriter) write(appendFrame func([]byte) []byte) {
	if w.state.CompareAndSwap(writing, behind) || w.state.Load() == behind {
		return
	}
	frame := buffers.Get().(*[]byte)
	*frame = appendFrame((*frame)[:0])
	if len(*frame) == 0 {
		buffers.Put(frame)
		return
	}
	w.state.Store(writing)
	w.running.Go(func() {
		w.started <- struct{}{}
		w.timeout.Reset(WriteTimeout)
		_, _ = w.out.Write(*frame) // an error means a hang-up, which ends the program anyway
		w.timeout.Stop()
		buffers.Put(frame)
		if w.state.Swap(idle) == behind {
			w.caughtUp()
		}
	})
	<-w.started // or, on a busy host, the write would go to the back of the scheduler's queue
}

// close waits for the last frame, and writes last after it.
func (w *frameWriter) close(last string) {
	defer time.AfterFunc(RestoreTimeout, w.stalled).Stop()
	w.running.Wait()
	w.timeout.Stop()
	_, _ = io.WriteString(w.out, last)
}
