package term

import (
	"io"
	"sync"
	"sync/atomic"
	"time"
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

// frameWriter writes one frame at a time from its own goroutine, so that a terminal
// that reads slowly skips frames and never blocks Update.
type frameWriter struct {
	out     io.Writer
	stalled func()
	state   atomic.Int32
	frames  chan *[]byte
	running sync.WaitGroup
}

// newFrameWriter calls caughtUp when it is ready again after a skipped frame, and
// stalled when a write times out.
func newFrameWriter(out io.Writer, caughtUp, stalled func()) *frameWriter {
	w := &frameWriter{out: out, stalled: stalled, frames: make(chan *[]byte, 1)}
	w.running.Go(func() {
		for frame := range w.frames {
			timeout := time.AfterFunc(WriteTimeout, stalled)
			_, _ = out.Write(*frame) // an error means a hang-up, which ends the program anyway
			timeout.Stop()
			buffers.Put(frame)
			if w.state.Swap(idle) == behind {
				caughtUp()
			}
		}
	})
	return w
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
	w.frames <- frame
}

// close waits for the last frame, and writes last after it.
func (w *frameWriter) close(last string) {
	defer time.AfterFunc(RestoreTimeout, w.stalled).Stop()
	close(w.frames)
	w.running.Wait()
	_, _ = io.WriteString(w.out, last)
}
