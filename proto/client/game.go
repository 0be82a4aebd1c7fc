package client

import (
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// unwatchedInterval is the time between boards while the room has nobody to see them.
const unwatchedInterval = 5 * time.Second

// Game is one game as the wire sees it.
type Game struct {
	Seed  proto.Seed
	Rules proto.Rules
	Deal  proto.Deal

	lobby     *lobbyLink
	name      proto.Name
	listener  proto.ListenerID
	links     neighbourLinks // nil when playing alone, or when out from the start
	ring      *ring.Ring     // the links, unless the game is refereed
	outcome   ring.Outcome   // if the ring did not decide it
	hosted    bool           // all of it runs in the lobby's process
	reported  bool
	outdated  bool // the lobby was lost after this game, so the start of another may have been missed
	penalties []ReceivedPenalty

	pausable, paused bool

	// If the relay fails or the host stops the game, all the others seem to be out.
	// So a relayed win waits for a pong, which shows that neither has happened.
	unconfirmed bool
	confirmedBy int // that pong's number

	// The boards that the lobby has yet to get for its watchers.
	ownBoard, starboardBoard *proto.PlayerBoard
	starboardSeen            proto.Board
	boardsSentAt             time.Duration
}

// ReceivedPenalty is a penalty and its sender.
type ReceivedPenalty struct {
	Lines int
	From  proto.Name
}

// Seat returns the seat of the player with exactly that name, or proto.Nobody.
func (g *Game) Seat(name proto.Name) int {
	return slices.IndexFunc(g.Deal.Seats, func(seat proto.DealtSeat) bool { return seat.Name == name })
}

// Setup returns what the lobby dealt this player. If it is empty, the lobby takes no track.
func (g *Game) Setup() []byte {
	if seat := g.Seat(g.name); seat != proto.Nobody {
		return g.Deal.Seats[seat].Setup
	}
	return nil
}

// SendTrack sends the next chunk of the player's track.
func (g *Game) SendTrack(chunk []byte) { g.lobby.sendAt(2, proto.Track{Chunk: chunk}) }

// Ring returns nil in a game with no neighbours, and in a refereed one.
func (g *Game) Ring() *ring.Ring { return g.ring }

// Outcome returns how the game stands for this player.
func (g *Game) Outcome() ring.Outcome {
	if g.ring == nil || g.outcome != ring.Playing || g.unconfirmed && g.lastOneIn() {
		return g.outcome
	}
	return g.ring.Outcome()
}

// Stranded reports whether there are neighbours, but no link to either.
func (g *Game) Stranded() bool {
	return g.ring != nil && !g.ring.Starboard().Linked && !g.ring.Larboard().Linked
}

// CanPause reports whether the game can be paused, which needs all the other players to be bots.
func (g *Game) CanPause() bool { return g.pausable }

// Paused reports whether the game is paused.
func (g *Game) Paused() bool { return g.paused }

// Pause stops or resumes the game, if it can be paused.
func (g *Game) Pause(paused bool) {
	if g.pausable && paused != g.paused {
		g.paused = paused
		g.lobby.sendAt(2, proto.Pause{Paused: paused})
	}
}

// TakePenalties returns the penalties received since the last call.
func (g *Game) TakePenalties() []ReceivedPenalty {
	penalties := g.penalties
	g.penalties = nil
	return penalties
}

// Drop sends a drop's attack to starboard, and its board to neighbours and watchers.
func (g *Game) Drop(now time.Duration, board proto.Board, attack int) {
	if g.links != nil && attack > 0 {
		g.links.Attack(attack)
	}
	if g.ring != nil {
		g.ring.Show(now, board)
	}
	if len(g.Setup()) == 0 {
		g.ownBoard = &proto.PlayerBoard{Name: g.name, Board: board}
	}
}

// Lose leaves the ring.
func (g *Game) Lose() { g.end(ring.Lost) }

// Report tells the lobby how the game ended.
func (g *Game) Report(report proto.Report) {
	g.sendBoards()
	g.reported = true
	if g.lobby.level < 2 {
		report.Pieces = 0
	}
	g.lobby.sendAt(1, report)
}

func (g *Game) end(outcome ring.Outcome) {
	if g.Outcome() != ring.Playing {
		return
	}
	if g.links != nil && (g.ring == nil || !g.lastOneIn()) {
		g.links.Lose()
	}
	g.outcome = outcome
}

func (g *Game) lastOneIn() bool {
	return g.ring.Outcome() == ring.Won || g.ring.Outcome() == ring.NoContest
}

// hearReferee ends this player's game when the referee says that it is over.
func (g *Game) hearReferee(message proto.Message) {
	if !g.Deal.Refereed {
		return
	}
	out, isOut := message.(proto.Out)
	placed, isPlaced := message.(proto.Placed)
	switch own := g.Seat(g.name); {
	case isPlaced && placed.Seat == own && placed.Won:
		if links, ok := g.links.(*refereedLinks); ok {
			links.close()
		}
		g.outcome = ring.Won
	case isOut && out.Seat == own, isPlaced && placed.Seat == own:
		g.end(ring.Lost)
	}
}

// hearLobby reports whether the message was about the running game.
func (g *Game) hearLobby(message proto.Message) bool {
	pause, isPause := message.(proto.Pause)
	switch {
	case isPause:
		g.paused = pause.Paused
	case message == proto.GiveUp:
		g.Lose()
	case message == proto.Stop:
		g.end(ring.Stopped)
	default:
		return false
	}
	return true
}

// hearPeer also passes on the boards of a 2011 starboard, which cannot feed watchers itself.
func (g *Game) hearPeer(now time.Duration, e proto.Heard, view *View) {
	if g.links == nil {
		return
	}
	if lines, from := g.links.Hear(now, e.Link, e.Message); lines > 0 {
		g.penalties = append(g.penalties, ReceivedPenalty{lines, from})
	}
	if g.ring == nil {
		return
	}
	if side := g.ring.Starboard(); side.Linked && side.Board != g.starboardSeen {
		g.starboardSeen = side.Board
		if seat, _ := view.Seat(side.Name); seat.Kind == proto.Classic2011 {
			g.starboardBoard = &proto.PlayerBoard{Name: side.Name, Board: side.Board}
		}
	}
}

func (g *Game) tick(now time.Duration, view *View) {
	if g.ring != nil {
		g.ring.Tick(now)
		g.confirmWin(now)
	}
	if g.Deal.Refereed && g.lobby.state < welcomed {
		g.end(ring.CutOff)
	}
	if now >= g.boardsDue(view) {
		g.boardsSentAt = now
		g.sendBoards()
	}
}

func (g *Game) deadline(view *View) time.Duration {
	if g.ring == nil {
		return g.boardsDue(view)
	}
	return min(g.ring.Deadline(), g.boardsDue(view))
}

func (g *Game) confirmWin(now time.Duration) {
	switch {
	case !g.unconfirmed || g.Outcome() != ring.Playing:
	case g.lobby.state < welcomed:
		g.ring.Freeze()
		g.outcome = ring.CutOff
	case !g.lastOneIn():
	case g.confirmedBy == 0:
		g.confirmedBy = g.lobby.ping(now)
	case g.lobby.pongs >= g.confirmedBy:
		g.unconfirmed = false
	}
}

func (g *Game) sendBoards() {
	for _, board := range [...]*proto.PlayerBoard{g.ownBoard, g.starboardBoard} {
		if board != nil {
			g.lobby.sendAt(1, *board)
		}
	}
	g.ownBoard, g.starboardBoard = nil, nil
}

func (g *Game) boardsDue(view *View) time.Duration {
	switch {
	case g.reported || g.ownBoard == nil && g.starboardBoard == nil:
		return proto.Never
	case view.watched:
		return g.boardsSentAt + proto.BoardInterval
	default:
		return g.boardsSentAt + unwatchedInterval
	}
}
