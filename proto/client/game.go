package client

import (
	"time"

	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// showUnwatched is the time between Shows that only the next watcher to arrive may see.
const showUnwatched = 5 * time.Second

// Game is one game as the wire sees it.
type Game struct {
	Seed  proto.Seed
	Rules proto.Rules

	ring     *ring.Ring   // nil when playing alone, or when out from the start
	outcome  ring.Outcome // if the ring did not decide it
	door     proto.ListenerID
	hosted   bool
	reported bool
	outdated bool // the lobby was lost after it, and with it perhaps the start of another
	hits     []Hit

	// To a player whose relay has failed, all the others seem to be out. So its
	// win waits for a pong, which shows that the relay still works.
	doubtful bool
	proof    int // that pong's number

	// What watchers have yet to get.
	own       *proto.Board
	starboard *proto.PlayerBoard
	shownAt   time.Duration
}

// Hit is a penalty received.
type Hit struct {
	Lines int
	From  proto.Name
}

// Ring is nil in a game with no neighbours.
func (g *Game) Ring() *ring.Ring { return g.ring }

// Outcome is how the game stands for this player.
func (g *Game) Outcome() ring.Outcome {
	if g.ring == nil || g.outcome != ring.Playing || g.doubtful && g.lastOneIn() {
		return g.outcome
	}
	return g.ring.Outcome()
}

func (g *Game) lastOneIn() bool {
	return g.ring.Outcome() == ring.Won || g.ring.Outcome() == ring.NoContest
}

func (c *Client) confirmWin(now time.Duration) {
	switch g := c.game; {
	case !g.doubtful || g.Outcome() != ring.Playing:
	case c.lobby.stage < seated:
		g.ring.Freeze()
		g.outcome = ring.CutOff
	case !g.lastOneIn():
	case g.proof == 0:
		g.proof = c.ping(now)
	case c.lobby.pongs >= g.proof:
		g.doubtful = false
	}
}

// Stranded reports whether there are neighbours, but no link to either.
func (g *Game) Stranded() bool {
	return g.ring != nil && !g.ring.Starboard().Linked && !g.ring.Larboard().Linked
}

// TakeHits returns the penalties received since the last call.
func (g *Game) TakeHits() []Hit {
	hits := g.hits
	g.hits = nil
	return hits
}

// Lose leaves the ring.
func (g *Game) Lose() {
	switch {
	case g.Outcome() != ring.Playing:
	case g.ring == nil || g.lastOneIn():
		g.outcome = ring.Lost
	default:
		g.ring.Lose()
	}
}

// Drop sends a drop's attack to starboard, and its board to all who look.
func (c *Client) Drop(now time.Duration, board proto.Board, attack int) {
	if ring := c.game.ring; ring != nil {
		if attack > 0 {
			ring.Attack(attack)
		}
		ring.Show(now, board)
	}
	c.game.own = &board
}

func (c *Client) begin(now time.Duration, next proto.Neighbours) {
	if c.lobby.stage < seated || c.playing() || c.door.port == 0 {
		return
	}
	c.dismissOldCallers()
	game := &Game{Seed: max(c.lobby.seed, 1), Rules: c.view.Room.Rules, door: c.door.id, hosted: c.view.Room.Hosted}
	game.doubtful = c.config.Relayed && !game.hosted
	alone := len(c.lobby.roster) <= 1 && next.Starboard.Port() == c.door.port
	switch {
	case c.lobby.staleUntil > 0 && !game.hosted && !alone:
		game.outcome = ring.Frozen
	case !alone:
		game.ring = ring.New(now, c.fx, c.view.Name, c.lobby.roster, next)
	}
	c.game, c.startAt = game, 0
	c.lobby.stage, c.lobby.staleUntil = seated, 0
	c.tell(proto.Ack)
	if !c.view.More {
		c.hangUp()
	}
	c.unpark(now, everyone)
}

// Report closes the game that just ended.
func (c *Client) Report(report proto.Report) {
	c.showBoards()
	c.game.reported = true
	c.tellMore(report)
}

// showBoards feeds the watchers. A 2011 client cannot, so its larboard does it.
func (c *Client) showBoards() {
	g := c.game
	if g.own != nil {
		c.tellMore(proto.PlayerBoard{Name: c.view.Name, Board: *g.own})
	}
	if g.starboard != nil {
		c.tellMore(*g.starboard)
	}
	g.own, g.starboard = nil, nil
}

func (c *Client) nextShow() time.Duration {
	switch g := c.game; {
	case g == nil || g.reported || g.own == nil && g.starboard == nil:
		return proto.Never
	case c.view.watched:
		return g.shownAt + proto.BoardInterval
	default:
		return g.shownAt + showUnwatched
	}
}

func (c *Client) hearPeer(now time.Duration, e proto.Heard) {
	if c.ring() == nil {
		return
	}
	g := c.game
	before := g.ring.Starboard().Board
	if lines, from := g.ring.Hear(now, e.Link, e.Message); lines > 0 {
		g.hits = append(g.hits, Hit{lines, from})
	}
	if side := g.ring.Starboard(); side.Linked && side.Board != before {
		if seat, _ := c.view.Seat(side.Name); seat.Kind == proto.Classic2011 {
			g.starboard = &proto.PlayerBoard{Name: side.Name, Board: side.Board}
		}
	}
}
