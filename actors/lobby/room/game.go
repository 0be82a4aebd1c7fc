package room

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// How long a game waits for its players.
const (
	AckTimeout    = 10 * time.Second // from the start
	ReturnTimeout = 30 * time.Second // once a player is out, or the game is decided or stopped

	// Linger is how long a finished game keeps its routes and bots. Its losers still
	// forward late callers, and its 2011 players are on their way back.
	Linger = 10 * time.Second
)

// countdown is the time from the start of a game to its first piece.
const countdown = 1500 * time.Millisecond

// game is what a room knows of a ring, from its players' reports.
type game struct {
	id        record.GameID
	mode      engine.Mode
	entries   []*entry // in ring order
	inProcess bool     // every player's game runs in the host's process
	routed    bool     // holds routes, and perhaps ports
	unrated   string   // why, if it is

	startedAt  time.Duration
	endBy      time.Duration // for the survivors to report; once it is over, for Linger
	yieldAt    time.Duration // when it makes way for a person who waits; 0 while none does
	attendedAt time.Duration // when a person was last known to play or watch
	checkedAt  time.Duration // when the last CheckLinks went out

	paused             bool
	losers             int
	won, stopped, over bool
	past               bool // it is over, and has lingered or a new player has sat down
}

// entry is one player's part in a game. It outlasts their seat.
type entry struct {
	Player
	playing                        bool // as far as the room can see
	wins, place, kos, sent, pieces int
	lasted                         time.Duration

	board proto.Board
	fresh bool // the watchers have yet to see the board
}

func newGame(id record.GameID, seats []*member) *game {
	g := &game{id: id, inProcess: true}
	for _, m := range seats {
		g.entries = append(g.entries, &entry{Player: m.Player, wins: m.wins})
		g.inProcess = g.inProcess && m.Endpoint.Hosted && !m.Endpoint.Tunnel && m.Level > 0
		g.routed = g.routed || m.Endpoint.Hosted
	}
	return g
}

// whyUnrated returns a sentence, or nothing if the game counts.
func (g *game) whyUnrated() string {
	switch {
	case len(g.entries) < 2:
		return "A game played alone is unrated."
	case g.people() < len(g.entries):
		return "A game with bots is unrated."
	case !g.inProcess:
		return "A game is unrated when somebody plays it on their own machine."
	case count(g.entries, func(e *entry) bool { return e.Account != 0 }) < 2:
		return "A game is unrated unless two of its players have ssh keys."
	}
	return ""
}

func (g *game) running() bool { return g != nil && !g.over }

func (g *game) people() int { return count(g.entries, (*entry).IsPerson) }

func (g *game) anyPlaying(matches func(*entry) bool) bool {
	return slices.ContainsFunc(g.entries, func(e *entry) bool { return e.playing && matches(e) })
}

func (g *game) onlyHostBotsPlay() bool {
	return !g.anyPlaying(func(e *entry) bool { return !e.HostBot })
}

func (g *game) has2011Player() bool {
	return slices.ContainsFunc(g.entries, func(e *entry) bool { return e.Level == 0 })
}

// decided reports whether nobody who still plays has an opponent left.
func (g *game) decided() bool { return g.won || g.losers > 0 && g.losers >= len(g.entries)-1 }

// entryOf returns the entry of a player or of their account, or nil.
func (g *game) entryOf(p Player) *entry {
	if g == nil {
		return nil
	}
	for _, e := range g.entries {
		if e.ID == p.ID || e.sharesAccount(p) {
			return e
		}
	}
	return nil
}

func (g *game) entryNamed(name proto.Name) *entry {
	if name == "" {
		return nil
	}
	e, _ := FindByName(g.entries, func(e *entry) proto.Name { return e.Name }, name)
	return e
}

// finish takes a player out of the game, and gives them their place.
func (g *game) finish(now time.Duration, e *entry, report proto.Report) {
	e.playing, e.sent, e.pieces = false, report.Sent, report.Pieces
	e.lasted = max(now-g.startedAt-countdown, 0)
	switch {
	case g.stopped:
	case len(g.entries) == 1:
		e.place = 1
	case report.Won && !g.won:
		g.won, e.place = true, 1
		e.wins++
	default:
		// If the last two lose together, they share second place.
		e.place = max(len(g.entries)-g.losers, 2)
		g.losers++
		if by := g.entryNamed(report.By); by != nil && by != e {
			by.kos++
		}
	}
	if g.decided() {
		g.endBy = min(g.endBy, now+ReturnTimeout)
	}
}

// ended describes a game that is over. If it was stopped when every person already
// had a place, their results are true and are still stored.
func (g *game) ended(private bool) Ended {
	ended := Ended{Size: len(g.entries)}
	cutShort := slices.ContainsFunc(g.entries, func(e *entry) bool { return e.IsPerson() && e.place == 0 })
	if !g.inProcess || len(g.entries) < 2 || cutShort {
		return ended
	}
	result := record.Game{ID: g.id, Mode: g.mode, Rated: g.unrated == "", Private: private}
	for seat, e := range g.entries {
		placing := record.Placing{
			Name: e.Name, Seat: seat, Place: e.place, KOs: e.kos, Sent: e.sent, Pieces: e.pieces, Lasted: e.lasted,
		}
		if e.IsPerson() && e.Account != 0 {
			placing.Account = e.Account
			ended.Accounts = append(ended.Accounts, e.ID)
		}
		if e.place > 0 {
			result.Placings = append(result.Placings, placing)
		}
	}
	if len(ended.Accounts) > 0 {
		ended.Result = result
	}
	return ended
}

// seat describes an entry as that of a player who has left.
func (g *game) seat(e *entry) proto.Seat {
	seat := proto.Seat{Name: e.Name, Kind: e.Kind, Status: proto.Gone, Wins: e.wins, Sent: e.sent}
	if !g.stopped {
		seat.Place, seat.KOs = e.place, e.kos
	}
	return seat
}

func (g *game) boards(onlyFresh bool) (boards proto.Boards) {
	for _, e := range g.entries {
		if e.fresh || !onlyFresh {
			boards = append(boards, proto.PlayerBoard{Name: e.Name, Board: e.board})
		}
	}
	return boards
}
