package network

import (
	"bytes"
	"io"
	"net"
	"os"
	"sync"
	"syscall"
	"time"
)

const maxUnread = 32 << 10 // a writer waits when so many bytes are unread

// Buffers are shared, so a quiet connection holds none.
var buffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// stream is one direction of a connection.
type stream struct {
	mu             sync.Mutex
	changed        sync.Cond
	unread         *bytes.Buffer // nil when empty
	reader, writer end
	suspended      *loop // a reader that waits with no goroutine
}

// end is the reading or the writing end of a stream.
type end struct {
	closed   bool
	deadline time.Time
	timer    *time.Timer
}

func (e *end) err() error {
	switch {
	case e.closed:
		return net.ErrClosed
	case !e.deadline.IsZero() && !time.Now().Before(e.deadline):
		return os.ErrDeadlineExceeded
	}
	return nil
}

func (s *stream) change(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
	s.wake()
}

// wake lets those who wait look again. The caller holds the lock.
func (s *stream) wake() {
	s.changed.Broadcast()
	if s.suspended != nil && s.readable() {
		go s.suspended.run()
		s.suspended = nil
	}
}

func (s *stream) readable() bool { return s.unread != nil || s.writer.closed || s.reader.err() != nil }

func (s *stream) suspend(reader *loop) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.readable() {
		return false
	}
	s.suspended = reader
	return true
}

func (s *stream) setDeadline(e *end, t time.Time) {
	s.change(func() {
		if e.timer != nil {
			e.timer.Stop()
		}
		e.deadline, e.timer = t, nil
		if !t.IsZero() {
			e.timer = time.AfterFunc(time.Until(t), func() { s.change(func() {}) })
		}
	})
}

func (s *stream) read(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		switch err := s.reader.err(); {
		case err != nil:
			return 0, err
		case s.unread != nil:
			return s.take(p), nil
		case s.writer.closed:
			return 0, io.EOF
		}
		s.changed.Wait()
	}
}

func (s *stream) take(p []byte) int {
	n, _ := s.unread.Read(p)
	if s.unread.Len() == 0 {
		s.unread.Reset()
		buffers.Put(s.unread)
		s.unread = nil
	}
	s.changed.Broadcast()
	return n
}

func (s *stream) free() int {
	if s.unread == nil {
		return maxUnread
	}
	return maxUnread - s.unread.Len()
}

func (s *stream) put(p []byte) {
	if len(p) == 0 {
		return
	}
	if s.unread == nil {
		s.unread = buffers.Get().(*bytes.Buffer)
	}
	s.unread.Write(p)
	s.wake()
}

func (s *stream) writeErr() error {
	if err := s.writer.err(); err != nil || !s.reader.closed {
		return err
	}
	return syscall.EPIPE
}

func (s *stream) tryWrite(p []byte) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	fits := s.writeErr() == nil && len(p) <= s.free()
	if fits {
		s.put(p)
	}
	return fits
}

func (s *stream) write(p []byte) (written int, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for {
		if err := s.writeErr(); err != nil {
			return written, err
		}
		part := p[written:min(len(p), written+s.free())]
		s.put(part)
		written += len(part)
		if written == len(p) {
			return written, nil
		}
		if s.free() == 0 {
			s.changed.Wait()
		}
	}
}
