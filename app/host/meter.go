package host

import (
	"context"
	"errors"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// cpuMeter counts the time that a session's keys cause against its address. The zero
// meter counts nothing.
type cpuMeter struct {
	microseconds *throttle
	session      context.Context // once it is done, nothing waits
}

func (m cpuMeter) Charge(took time.Duration) {
	if m.microseconds != nil {
		m.microseconds.charge(int(took.Microseconds()))
	}
}

func (m cpuMeter) Wait(ctx context.Context) {
	if m.microseconds != nil {
		m.microseconds.wait(ctx)
	}
}

// metered is for work outside Update. It waits until the address may use more time, and
// then charges for the work.
func metered[T any](m cpuMeter, work func() (T, error)) (T, error) {
	m.Wait(m.session)
	return charged(m, work)
}

// charged takes nothing for a wait in a database's outage, which would slow the address's keys.
func charged[T any](m cpuMeter, work func() (T, error)) (T, error) {
	start := time.Now()
	result, err := work()
	if !errors.Is(err, record.ErrUnavailable) {
		m.Charge(time.Since(start))
	}
	return result, err
}
