package app

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// AwayAfter is how long a player in a room with other people may press no key before they are marked away.
const AwayAfter = 90 * time.Second

// presence tells a room when its player is not there, so that they are not dealt in.
type presence struct {
	detached bool // the terminal is gone

	since   time.Time // the last key, or the last moment at which none was needed
	noKey   bool      // they were dealt into a game, and have pressed no key since
	playing bool
	awayIn  string // the room that was told that they are away
}

func (p *presence) noteKey(now time.Time) { p.since, p.noKey = now, false }

// update returns what the room must be told. inSolo is whether the player is in a solo game.
func (p *presence) update(now time.Time, l *lobbySession, inSolo bool) ui.Request {
	seated := false
	if l != nil && l.WithPeople() {
		_, seated = ui.OwnSeat(l.Lobby)
	}
	if !seated {
		p.since, p.awayIn = now, ""
		return nil
	}
	room := &l.Lobby.Room
	if l.playing() && !p.playing {
		p.noKey = true
	}
	p.playing = l.playing()
	// Waiting for another person, or for others to finish a game, needs no keys.
	if p.awayIn == "" && (room.Playing && !p.noKey || waitsForPerson(l.Lobby)) {
		p.since = now
	}
	away := p.detached || inSolo || now.Sub(p.since) >= AwayAfter
	switch {
	case away && p.awayIn != room.Name:
		p.awayIn = room.Name
		return ui.Ask(proto.SetPresence{Presence: proto.Away})
	case !away && p.awayIn != "":
		p.awayIn = ""
		return ui.Ask(proto.SetPresence{Presence: proto.Here})
	}
	return nil
}

// waitsForPerson reports whether the player has nobody to play with: no other person
// has a seat, or their ranked rival is away or has dropped.
func waitsForPerson(lobby *client.View) bool {
	other := slices.IndexFunc(lobby.Room.Seats, isOtherPerson(lobby))
	return other < 0 || lobby.Room.Kind == proto.RankedRoom && lobby.Room.Seats[other].Presence == proto.Away
}

func isOtherPerson(lobby *client.View) func(proto.Seat) bool {
	return func(seat proto.Seat) bool {
		return seat.Kind != proto.Bot && seat.Status != proto.Gone && seat.Name != lobby.Name
	}
}
