package room

import (
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// SavedKick is a kick on its way to another host with its room.
type SavedKick struct {
	Account record.AccountID
	Key     string
	Left    time.Duration
}

// ExportKicks returns the kicks that still hold.
func (r *Room) ExportKicks(now time.Duration) (saved []SavedKick) {
	for _, k := range r.admission.kicks {
		if now < k.until {
			saved = append(saved, SavedKick{k.account, k.key, k.until - now})
		}
	}
	return saved
}

// ImportKicks keeps out those who were kicked before the room moved.
func (r *Room) ImportKicks(now time.Duration, saved []SavedKick) {
	for _, k := range saved {
		r.admission.kicks = append(r.admission.kicks, kick{k.Account, k.Key, now + k.Left})
	}
}
