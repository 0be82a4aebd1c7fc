package room

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// PlayerID identifies a player or a watcher. None is used twice, and zero is nobody.
type PlayerID int64

// Player is what a room knows of somebody in it.
type Player struct {
	ID       PlayerID
	Name     proto.Name
	Key      string // of the name, which is slow to work out
	Kind     proto.Kind
	Level    int // of the extensions that the client speaks; 0 for a 2011 client
	Account  record.AccountID
	Rating   record.Rating // zero if there is none
	Endpoint Endpoint

	RealAddress netip.Addr // never shown to other players
	BotLevel    int        // of a host's bot

	Admin   bool
	HostBot bool // a bot that the host runs

	Connected  bool          // false while a host's bot starts up, or a seat is held
	Returning  bool          // comes from a game in another room, and has yet to say Return
	ProbeUntil time.Duration // a start waits so long for the test of the player's port
}

// IsPerson reports whether the player is no bot. A 2011 client counts as a person.
func (p Player) IsPerson() bool { return p.Kind != proto.Bot }

func (p Player) hasAccount() bool { return p.Account != 0 && p.IsPerson() }

// tracked reports whether the player's client sends a track.
func (p Player) tracked() bool { return p.Level >= 2 }

// canBeRefereed reports whether the player sends a track, and has no link but to the host.
// A host's bot will, once it has connected.
func (p Player) canBeRefereed() bool { return p.tracked() && (p.Endpoint.Hosted || p.HostBot) }

// inProcess reports whether the player's game runs in the host's process.
func (p Player) inProcess() bool { return p.Endpoint.Hosted && !p.Endpoint.Tunnel && p.Level > 0 }

// sharesAccount reports whether the two are people with one account.
func (p Player) sharesAccount(other Player) bool {
	return p.hasAccount() && other.hasAccount() && p.Account == other.Account
}

// Denial is an error that is a whole sentence for the player who asked.
type Denial string

func (d Denial) Error() string { return string(d) }

// Denyf formats a Denial.
func Denyf(format string, args ...any) error { return Denial(fmt.Sprintf(format, args...)) }

// FindByName prefers the exact spelling, because two stored nicknames may look alike.
func FindByName[T any](items []T, nameOf func(T) proto.Name, name proto.Name) (found T, ok bool) {
	at := slices.IndexFunc(items, func(item T) bool { return nameOf(item) == name })
	if at < 0 {
		key := name.Key()
		at = slices.IndexFunc(items, func(item T) bool { return nameOf(item).Key() == key })
	}
	if at < 0 {
		return found, false
	}
	return items[at], true
}

func count[T any](items []T, matches func(T) bool) (n int) {
	for _, item := range items {
		if matches(item) {
			n++
		}
	}
	return n
}
