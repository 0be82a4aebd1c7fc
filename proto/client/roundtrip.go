package client

import "time"

// Each report makes the lobby describe the room to everybody in it, so only a clear
// change is reported, and not often.
const (
	minReportInterval = 5 * time.Second
	minChange         = 5 * time.Millisecond
)

// roundTrip decides when to tell the room the player's round trip to the host.
type roundTrip struct {
	terminal   time.Duration // from the player's terminal to this client
	reported   time.Duration
	reportedAt time.Duration
}

// measure takes the time that a ping took, and returns a round trip to report, if one is due.
func (r *roundTrip) measure(now, ping time.Duration) (time.Duration, bool) {
	total := r.terminal + ping
	if (total-r.reported).Abs() < max(minChange, r.reported/4) || r.reported > 0 && now < r.reportedAt+minReportInterval {
		return 0, false
	}
	r.reported, r.reportedAt = total, now
	return total, true
}
