package server

import (
	"cmp"
	"log/slog"
	"runtime/debug"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/lobby"
)

// How many failures are logged, a second and at once. A visitor may be able to repeat one at will.
const failureRate, failureBurst = 1, 20

type logger struct {
	out      *slog.Logger
	failures *rate.Limiter
}

func newLogger(out *slog.Logger) *logger {
	return &logger{cmp.Or(out, slog.New(slog.DiscardHandler)), rate.NewLimiter(failureRate, failureBurst)}
}

// line writes what the lobby asks for, which it has already bounded.
func (l *logger) line(line lobby.Log) {
	var args []any
	if line.Player != "" {
		args = append(args, "player", string(line.Player))
	}
	if line.Detail != "" {
		args = append(args, "detail", line.Detail)
	}
	l.out.Info(line.Event, args...)
}

func (l *logger) failure(event string, args ...any) {
	if l.failures.Allow() {
		l.out.Error(event, args...)
	}
}

// guard logs a panic in the work, and reports whether there was none.
func (l *logger) guard(what string, work func()) (ok bool) {
	defer func() {
		if fault := recover(); fault != nil {
			l.failure(what+" panicked", "panic", fault, "stack", string(debug.Stack()))
		}
	}()
	work()
	return true
}
