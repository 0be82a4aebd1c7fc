package app

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// AwayAfter is how long a player may keep others company without a key before they are away.
const AwayAfter = 90 * time.Second

// presence tells a room when its player is not there, so that they are not dealt in.
type presence struct {
	detached bool // the terminal is gone

	since   time.Time // the last sign of the player
	sawGame bool      // they have pressed a key since their last game began
	playing bool
	awayIn  string // the room that was told that they are away
}

func (p *presence) noteKey(now time.Time) { p.since, p.sawGame = now, true }

// update returns what the room must be told. elsewhere is whether the player is in a game alone.
func (p *presence) update(now time.Time, l *lobbySession, elsewhere bool) ui.Request {
	if l == nil || !l.WithPeople() || !isSeated(l.Lobby) {
		p.since, p.awayIn = now, ""
		return nil
	}
	room := &l.Lobby.Room
	if l.playing() && !p.playing {
		p.sawGame = false
	}
	p.playing = l.playing()
	// Waiting for company, or for others to finish a game, needs no keys.
	if p.awayIn == "" && (room.Playing && p.sawGame || !slices.ContainsFunc(room.Seats, isOtherPerson(l.Lobby))) {
		p.since = now
	}
	away := p.detached || elsewhere || now.Sub(p.since) >= AwayAfter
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

func isSeated(lobby *client.View) bool {
	seat, listed := lobby.Seat(lobby.Name)
	return listed && seat.Status != proto.Gone
}

func isOtherPerson(lobby *client.View) func(proto.Seat) bool {
	return func(seat proto.Seat) bool {
		return seat.Kind != proto.Bot && seat.Status != proto.Gone && seat.Name != lobby.Name
	}
}
