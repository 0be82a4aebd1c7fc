// Package client is one player's side of the wire, as a state machine: it
// joins a lobby, answers its door, carries each game's ring, and comes back
// for revenge. It knows nothing of the rules of the game. Numbered rules are
// the repair rules of docs/protocol.md.
package client

import (
	"time"

	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// Config says who joins which lobby.
type Config struct {
	Lobby    string // an address to dial
	Name     proto.Name
	Visit    proto.Join // the zero Visit plays in the main room
	Port     uint16     // pins the door; 0 takes a fresh port for each game
	Bot      bool
	Renumber bool // the name is a suggestion: a claimed one goes first, and a taken one gets a number
	Relayed  bool // the ring runs through the lobby's host, as in a tunnel
}

// Client is the machine. Every method takes the time, and leaves what it wants
// done in the Effects that New was given.
type Client struct {
	config Config
	fx     *proto.Effects
	view   View

	lobby   session
	door    door
	callers map[proto.LinkID]*caller
	game    *Game // the running game, or the last one
	startAt int   // as master, start once so many players wait; 0 for never
}

// New opens a door and then joins the lobby.
func New(fx *proto.Effects, config Config) *Client {
	if config.Visit.Intent == "" {
		config.Visit.Intent = proto.Play
	}
	c := &Client{config: config, fx: fx, callers: map[proto.LinkID]*caller{}}
	c.view.Name = config.Name
	c.openDoor()
	return c
}

// View is what the player knows of the lobby.
func (c *Client) View() *View { return &c.view }

// Game is the running game, or the last one; nil before the first.
func (c *Client) Game() *Game { return c.game }

// Handle takes news from the network.
func (c *Client) Handle(now time.Duration, event proto.Event) {
	switch e := event.(type) {
	case proto.Listening:
		c.doorOpened(now, e)
	case proto.Accepted:
		c.accept(now, e)
	case proto.Heard:
		if e.Link == c.lobby.link {
			c.hearLobby(now, e.Message)
		} else if !c.hearCaller(now, e) {
			c.hearPeer(now, e)
		}
	case proto.Closed:
		if e.Link == c.lobby.link {
			c.loseLobby(now, e.Err)
		} else if !c.loseCaller(e) && c.ring() != nil {
			c.ring().Closed(now, e.Link)
		}
	}
}

// Tick does whatever is due.
func (c *Client) Tick(now time.Duration) {
	c.tickLobby(now)
	c.dropSilentCallers(now)
	if c.ring() != nil {
		c.ring().Tick(now)
		c.confirmWin(now)
	}
	if now >= c.nextShow() {
		c.game.shownAt = now
		c.showBoards()
	}
}

// Deadline is when Tick is next due.
func (c *Client) Deadline() time.Duration {
	deadline := min(c.lobby.deadline(), c.nextShow())
	for _, caller := range c.callers {
		deadline = min(deadline, caller.patience)
	}
	if c.ring() != nil {
		deadline = min(deadline, c.ring().Deadline())
	}
	return deadline
}

// Thaw says that this process was frozen, so that others have moved on (rule 8).
func (c *Client) Thaw(now time.Duration) {
	if c.playing() && c.ring() != nil && !c.game.hosted {
		c.ring().Freeze()
	}
	if c.lobby.link != 0 {
		c.lobby.staleUntil = c.ping(now)
	}
}

// Return goes back to the lobby, after the Report.
func (c *Client) Return(now time.Duration) {
	if c.config.Port == 0 {
		c.openDoor()
	} else {
		c.enterLobby(now)
	}
}

// Leave takes the red pill. The caller then closes every link and door.
func (c *Client) Leave() {
	c.tell(proto.Leave)
	c.hangUp()
}

// Retry joins the lobby again after Trouble, under that name.
func (c *Client) Retry(now time.Duration, name proto.Name) {
	if c.view.Trouble == nil || c.playing() {
		return
	}
	c.config.Name, c.view.Name, c.view.Trouble = name, name, nil
	c.view.Revision++
	if c.door.port == 0 {
		c.openDoor()
	} else {
		c.enterLobby(now)
	}
}

// Say sends a line of chat, or a chat command.
func (c *Client) Say(text string) { c.tell(proto.Say{Text: text}) }

// Visit moves to another room of a lolgrid lobby.
func (c *Client) Visit(visit proto.Join) {
	c.config.Visit = visit
	c.tellMore(visit)
	if visit.Intent == proto.Browse && c.view.More {
		c.lobby.leaving = true
		c.view.enter(proto.Room{})
		c.tellMore(proto.AskRooms)
	}
}

// Start asks for a game now.
func (c *Client) Start() { c.tell(proto.Start) }

// StartAt asks for one game, as soon as this is the master of so many players.
func (c *Client) StartAt(players int) {
	c.startAt, c.lobby.askedWith = players, 0
	c.startIfDue()
}

func (c *Client) startIfDue() {
	waiting := c.view.Waiting()
	if c.startAt == 0 || c.lobby.stage != seated || waiting < c.startAt || !c.view.IsMaster() || c.view.Room.Playing {
		c.lobby.askedWith = 0
	} else if waiting != c.lobby.askedWith {
		c.lobby.askedWith = waiting
		c.Start()
	}
}

func (c *Client) playing() bool { return c.game != nil && !c.game.reported }

// ring is the running game's, or the last one's; it may be nil.
func (c *Client) ring() *ring.Ring {
	if c.game == nil {
		return nil
	}
	return c.game.ring
}
