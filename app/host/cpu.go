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
	ctx          context.Context // ends a wait in metered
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
	m.Wait(m.ctx)
	return timeAndCharge(m, work)
}

// timeAndCharge charges nothing for work that fails because the database is unavailable.
// Otherwise an outage would slow the address's keys.
func timeAndCharge[T any](m cpuMeter, work func() (T, error)) (T, error) {
	start := time.Now()
	result, err := work()
	if !errors.Is(err, record.ErrUnavailable) {
		m.Charge(time.Since(start))
	}
	return result, err
}
