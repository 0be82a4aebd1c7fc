package host

import (
	"context"
	"log/slog"
	"sync"

	"golang.org/x/time/rate"
)

// logSampler limits the lines a minute of each message, so that a flood of one kind
// neither fills the disk nor hides the others. Messages are constants, so there are few.
type logSampler struct {
	linesPerMinute int

	mu       sync.Mutex
	messages map[string]*sampledMessage
}

type sampledMessage struct {
	lines   rate.Limiter
	skipped int
}

func newLogSampler(linesPerMinute int) *logSampler {
	return &logSampler{linesPerMinute: linesPerMinute, messages: map[string]*sampledMessage{}}
}

// allow reports whether to write a line, and how many like it were skipped since the
// last. A line that an address caused also counts against that address's limiter.
func (s *logSampler) allow(message string, address *rate.Limiter) (skipped int, ok bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m := s.messages[message]
	if m == nil {
		m = &sampledMessage{lines: perMinute(s.linesPerMinute)}
		s.messages[message] = m
	}
	if address != nil && !address.Allow() || !m.lines.Allow() {
		m.skipped++
		return 0, false
	}
	skipped, m.skipped = m.skipped, 0
	return skipped, true
}

// logger returns a logger that writes to base what the sampler allows. The limiter
// is nil for lines that belong to no address.
func (s *logSampler) logger(base *slog.Logger, address *rate.Limiter) *slog.Logger {
	return slog.New(sampledHandler{base.Handler(), s, address})
}

type sampledHandler struct {
	slog.Handler
	sampler *logSampler
	address *rate.Limiter
}

func (h sampledHandler) Handle(ctx context.Context, line slog.Record) error {
	skipped, ok := h.sampler.allow(line.Message, h.address)
	if !ok {
		return nil
	}
	if skipped > 0 {
		line = line.Clone()
		line.AddAttrs(slog.Int("skipped", skipped))
	}
	return h.Handler.Handle(ctx, line)
}

func (h sampledHandler) WithAttrs(attrs []slog.Attr) slog.Handler {
	h.Handler = h.Handler.WithAttrs(attrs)
	return h
}

func (h sampledHandler) WithGroup(name string) slog.Handler {
	h.Handler = h.Handler.WithGroup(name)
	return h
}
