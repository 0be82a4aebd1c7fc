package room

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

// How long a room counts down to a game that starts by itself.
const (
	ReadyCountdown  = 3 * time.Second // everybody is ready
	MatchCountdown  = 6 * time.Second // to the next game of a match
	OnlineCountdown = 8 * time.Second // in Play online
)

// countdown decides when a game starts without the master.
type countdown struct{ *state }

// step starts, shortens or cancels the countdown.
func (c countdown) step() {
	if length := c.length(); length == proto.Never {
		c.startAt = proto.Never
	} else {
		c.startAt = min(c.startAt, c.now+length)
	}
	seconds := 0
	if c.startAt != proto.Never {
		seconds = max(int((c.startAt-c.now+time.Second-1)/time.Second), 1)
	}
	if seconds != c.secondsLeft {
		c.secondsLeft, c.unsent.view = seconds, true
	}
}

// deadline returns when the seconds left next change.
func (c countdown) deadline() time.Duration {
	if c.startAt == proto.Never || c.now >= c.startAt {
		return proto.Never
	}
	return c.startAt - time.Duration(c.secondsLeft-1)*time.Second
}

// length returns proto.Never if no game is to start by itself.
func (c countdown) length() time.Duration {
	if c.draining || c.suspended != "" || c.game.running() {
		return proto.Never
	}
	players, kind := c.members.available(), c.config.Kind
	switch {
	case !c.enough(players):
		return proto.Never
	case c.allReady():
		return ReadyCountdown
	case c.settings.UnderWay && slices.ContainsFunc(c.members.seats, func(m *member) bool { return m.awaited(c.now) }):
		return proto.Never
	case kind == proto.OnlineRoom:
		return OnlineCountdown
	case c.settings.UnderWay, kind == proto.RankedRoom && c.game == nil && c.settings.Champion == "":
		return MatchCountdown
	}
	return proto.Never
}

// enough reports whether the players make a game that may start by itself.
func (c countdown) enough(players []*member) bool {
	people := 2
	if c.config.Kind == proto.CustomRoom {
		people = 1
	}
	return len(players) >= 2 && count(players, (*member).IsPerson) >= people && !oneTeam(players)
}

// allReady needs somebody to have said so, since bots and older clients are always ready.
func (c countdown) allReady() bool {
	seats := c.members.seats
	return slices.ContainsFunc(seats, func(m *member) bool { return m.presence == proto.Ready && !m.away() }) &&
		!slices.ContainsFunc(seats, func(m *member) bool { return m.shownPresence() == proto.Here })
}

func oneTeam(players []*member) bool {
	team := players[0].standing.Team
	return team != 0 && !slices.ContainsFunc(players, func(m *member) bool { return m.standing.Team != team })
}
