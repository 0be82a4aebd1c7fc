package host

import (
	"context"
	"time"
)

// cpuMeter counts the time that a session's keys cause against its address.
type cpuMeter struct {
	microseconds *throttle
	session      context.Context // once it is done, nothing waits
}

func (m cpuMeter) Charge(took time.Duration) { m.microseconds.charge(int(took.Microseconds())) }
func (m cpuMeter) Wait(ctx context.Context)  { m.microseconds.wait(ctx) }

// measure is for work outside Update. It waits until the address may use more time,
// and returns the function that charges for the time since. The zero meter does neither.
func (m cpuMeter) measure() (done func()) {
	if m.microseconds == nil {
		return func() {}
	}
	m.Wait(m.session)
	start := time.Now()
	return func() { m.Charge(time.Since(start)) }
}
