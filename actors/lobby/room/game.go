package room

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/match"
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

// firstPieceDelay is the time from the start of a game to its first piece.
const firstPieceDelay = 1500 * time.Millisecond

// game is one ring. If it is not refereed, its players' reports decide it.
type game struct {
	id        record.GameID
	mode      engine.Mode
	entries   []*entry // in ring order
	refereed  bool
	inProcess bool   // every player's game runs in the host's process
	routed    bool   // holds routes, and perhaps ports
	automatic bool   // a countdown started it, and not the master
	scored    bool   // counts towards the room's match
	unrated   string // why, if it is

	tracks *match.Referee // nil once the game is over
	frozen time.Duration  // for which the host stood still during the game
	feed   feed

	startedAt  time.Duration
	endBy      time.Duration // for the survivors to report; once it is over, for Linger
	yieldAt    time.Duration // when it makes way for a person who waits; 0 while none does
	attendedAt time.Duration // when a person was last known to play or watch
	checkedAt  time.Duration // when the last CheckLinks went out

	paused             bool
	won, stopped, over bool
	past               bool // it is over, and has lingered or a new player has sat down
}

// entry is one player's part in a game. It outlasts their seat.
type entry struct {
	Player
	standing *Standing
	seat     int
	team     int
	setup    engine.Setup

	playing       bool // as far as the room can see
	won           bool
	excused       bool // for a host's fault: the result leaves their account out, and a forfeit after it is unrated
	place         int
	knockedOutBy  int // a seat, or proto.Nobody
	stats         engine.Stats
	lasted        time.Duration
	ratingChange  int
	forfeitChange int           // of the rating, by a forfeit after this game
	absentAfter   time.Duration // away or gone since this game of a ranked duel ended

	board proto.Board
	fresh bool // the watchers have yet to see the board
}

// newGame has all that follows from who plays.
func newGame(players []*member) *game {
	g := &game{refereed: true, inProcess: true, feed: feed{fastAt: proto.Never, slowAt: proto.Never}}
	for seat, m := range players {
		g.entries = append(g.entries, &entry{
			Player: m.Player, standing: m.standing, seat: seat, team: m.standing.Team,
			setup: engine.Setup{Handicap: uint8(m.standing.Handicap)}, knockedOutBy: proto.Nobody,
		})
		g.refereed = g.refereed && m.canBeRefereed()
		g.inProcess = g.inProcess && m.inProcess()
		g.routed = g.routed || m.Endpoint.Hosted
	}
	g.unrated = g.whyUnrated()
	return g
}

// whyUnrated returns a sentence, or nothing if the game counts.
func (g *game) whyUnrated() string {
	switch {
	case len(g.entries) < 2:
		return "A game played alone is unrated."
	case g.people() < len(g.entries):
		return "A game with bots is unrated."
	case !g.refereed:
		return "A game is unrated when somebody plays over plain TCP or with an older client."
	case g.any(func(e *entry) bool { return e.team != 0 }):
		return "A game of teams is unrated."
	case g.any(func(e *entry) bool { return e.setup.Handicap != 0 }):
		return "A game with a handicap is unrated."
	case count(g.entries, (*entry).hasAccount) < 2:
		return "A game is unrated unless two of its players have ssh keys."
	}
	return ""
}

func (g *game) running() bool { return g != nil && !g.over }

func (g *game) people() int { return count(g.entries, (*entry).IsPerson) }

func (g *game) any(matches func(*entry) bool) bool { return slices.ContainsFunc(g.entries, matches) }

func (g *game) onlyHostBotsPlay() bool {
	return !g.any(func(e *entry) bool { return e.playing && !e.HostBot })
}

func (g *game) has2011Player() bool { return g.any(func(e *entry) bool { return e.Level == 0 }) }

// losers counts those who have a place and did not win.
func (g *game) losers() int {
	return count(g.entries, func(e *entry) bool { return e.place > 0 && !e.won })
}

// decided reports whether nobody who still plays has an opponent left.
func (g *game) decided() bool {
	if !g.refereed {
		return g.won || g.losers() >= max(len(g.entries)-1, 1)
	}
	at := slices.IndexFunc(g.entries, func(e *entry) bool { return e.playing })
	return at < 0 || len(g.entries) > 1 && g.nextOpponent(g.entries[at], 1) == g.entries[at]
}

// nextOpponent goes round the ring by steps of 1 or -1, to an opponent who still plays.
// It returns the same entry if there is none.
func (g *game) nextOpponent(e *entry, step int) *entry {
	size := len(g.entries)
	for i := 1; i < size; i++ {
		if other := g.entries[(e.seat+size+i*step)%size]; other.playing && (e.team == 0 || other.team != e.team) {
			return other
		}
	}
	return e
}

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

// entryOf2011 is entryOf for a 2011 client, which comes back from each game as a newcomer.
func (g *game) entryOf2011(p Player) *entry {
	if g == nil || p.Level > 0 {
		return nil
	}
	if e := g.entryNamed(p.Name); e != nil && e.Level == 0 {
		return e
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
