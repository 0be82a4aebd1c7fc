// Package client is one player's side of the wire, as a state machine. It joins a
// lobby, listens for neighbours, runs each game's ring, and returns for the next
// game. It knows nothing of the rules of the game. Numbered rules are the repair
// rules of docs/protocol.md.
package client

import (
	"time"

	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// Config says who joins which lobby.
type Config struct {
	Lobby      string // an address to dial
	Name       proto.Name
	Join       proto.Join // the zero value plays in the main room
	Port       uint16     // to listen on; 0 takes a fresh port for each game
	Bot        bool
	AutoRename bool // use the account's nickname if it has one, and add a number to a name that is taken
	Relayed    bool // the ring runs through the lobby's host, as in a tunnel

	// Reconnect is how long to keep trying after the lobby is lost, before giving up.
	Reconnect time.Duration
}

// Client is the state machine. Its methods take the time, and leave what they want done
// in the Effects that New was given.
type Client struct {
	config  Config
	effects *proto.Effects
	view    View

	lobby    lobbyLink
	listener listener
	callers  callers
	game     *Game // the running game, or the last one
	startAt  int   // as master, start once so many players wait; 0 for never

	roundTrip         roundTrip
	feed              gameFeed
	retryAt, giveUpAt time.Duration // while the view is Reconnecting
}

// New starts to listen, and then joins the lobby.
func New(effects *proto.Effects, config Config) *Client {
	if config.Join.Intent == "" {
		config.Join.Intent = proto.Play
	}
	c := &Client{
		config: config, effects: effects, view: View{Name: config.Name}, retryAt: proto.Never,
		listener: listener{effects: effects, pinned: config.Port},
		callers:  callers{effects: effects, byLink: map[proto.LinkID]*caller{}},
	}
	c.listener.open()
	return c
}

// View returns what the player knows of the lobby.
func (c *Client) View() *View { return &c.view }

// Game returns the running game, or the last one; nil before the first.
func (c *Client) Game() *Game { return c.game }

// TakeGameMessages returns what the lobby has said of the room's game since the last call:
// proto.Deal, Tracks, Boards, Out and Placed. The client makes up a Deal and places for
// a lobby that sends none. A Deal with no seats says that the player has changed rooms.
func (c *Client) TakeGameMessages() []proto.Message { return c.feed.take() }

// SetTerminalRoundTrip gives the round trip between the player's terminal and this client.
func (c *Client) SetTerminalRoundTrip(d time.Duration) { c.roundTrip.terminal = d }

// Handle takes an event from any of the client's connections.
func (c *Client) Handle(now time.Duration, event proto.Event) {
	switch e := event.(type) {
	case proto.Listening:
		c.listening(now, e)
	case proto.Accepted:
		current := e.Listener == c.listener.id || c.game != nil && e.Listener == c.game.listener
		c.callers.accept(now, e, current)
	case proto.Heard:
		switch {
		case e.Link == c.lobby.id:
			c.hearLobby(now, e.Message)
		case c.callers.has(e.Link):
			c.hearCaller(now, e)
		case c.game != nil:
			c.game.hearPeer(now, e, &c.view)
		}
	case proto.Closed:
		switch {
		case e.Link == c.lobby.id:
			c.loseLobby(now, e.Err)
		case c.callers.has(e.Link):
			c.callers.closed(e)
		case c.game != nil && c.game.links != nil:
			c.game.links.Closed(now, e.Link)
		}
	}
}

// Tick does whatever is due.
func (c *Client) Tick(now time.Duration) {
	switch {
	case now >= c.lobby.silentAt(&c.view):
		c.loseLobby(now, errSilent)
	case now >= c.retryAt:
		c.retryAt = proto.Never
		c.listener.reopen(c.game)
	case now >= c.lobby.deadline(&c.view):
		c.lobby.heartbeat(now, c.view.Browsing)
	}
	c.callers.expire(now)
	if c.game != nil {
		c.game.tick(now, &c.view)
	}
}

// Deadline returns when Tick is next due.
func (c *Client) Deadline() time.Duration {
	deadline := min(c.lobby.deadline(&c.view), c.callers.deadline(), c.retryAt)
	if c.game != nil {
		deadline = min(deadline, c.game.deadline(&c.view))
	}
	return deadline
}

// Frozen says that this process was suspended for so long that the others count it as out (rule 8).
func (c *Client) Frozen(now time.Duration) {
	switch {
	case !c.playing() || c.game.hosted || c.game.paused:
	case c.game.ring != nil:
		c.game.ring.Freeze()
	case c.game.Deal.Refereed:
		c.game.end(ring.Frozen)
	}
	if c.lobby.id != 0 {
		c.lobby.frozenUntil = c.lobby.ping(now)
	}
}

// Return goes back to the lobby, after the game's Report.
func (c *Client) Return(now time.Duration) {
	if c.config.Port == 0 {
		c.listener.open()
	} else {
		c.enterLobby(now)
	}
}

// Leave says goodbye to the lobby. The caller then closes every link and listener.
func (c *Client) Leave() {
	c.lobby.send(proto.Leave)
	c.lobby.close()
}

// Retry joins the lobby again after an Error, under that name.
func (c *Client) Retry(now time.Duration, name proto.Name) {
	if c.view.Err == nil || c.playing() {
		return
	}
	c.config.Name, c.view.Name, c.view.Err = name, name, nil
	c.view.Revision++
	c.enterLobby(now)
}

// Request asks the lobby for something, such as proto.Start, proto.Say or proto.AddBots.
func (c *Client) Request(request proto.Message) { c.lobby.request(request) }

// Join moves to another room of a lolgrid lobby.
func (c *Client) Join(join proto.Join) {
	c.config.Join = join
	c.lobby.sendAt(1, join)
	if roomless := join.Intent == proto.Browse || join.Intent == proto.Idle; roomless && c.view.HasExtensions() {
		c.lobby.leavingRoom = true
		c.setRoom(proto.Room{})
		c.view.Browsing = join.Intent == proto.Browse
	}
	if join.Intent == proto.Browse {
		c.lobby.sendAt(1, proto.AskRooms)
	}
}

// StartAt asks for one game, as soon as this player is master and that many players are waiting.
func (c *Client) StartAt(players int) {
	c.startAt, c.lobby.askedWith = players, 0
	c.lobby.startIfDue(c.startAt, &c.view)
}

func (c *Client) playing() bool { return c.game != nil && !c.game.reported }

func (c *Client) listening(now time.Duration, e proto.Listening) {
	if e.Listener != c.listener.id {
		return
	}
	// An open port closes when its tunnel ends. A lobby link that has had an answer is on the
	// same tunnel: it is left to deliver its remaining messages, and then reports the loss itself.
	aboutToAnnounce := c.listener.opening || c.lobby.state == negotiating
	c.listener.opening, c.listener.port = false, e.Port
	switch {
	case e.Err == nil:
		c.enterLobby(now)
	case aboutToAnnounce:
		c.retryOrFail(now, listenError(c.config, c.view.Joined, e.Err))
	}
}

// beginGame takes the lobby's last message before a game.
func (c *Client) beginGame(now time.Duration, next proto.Neighbours) {
	if c.lobby.state < welcomed || c.playing() || c.listener.port == 0 {
		return
	}
	if last := c.game; last != nil && last.listener != c.listener.id {
		c.effects.Unlisten(last.listener)
		c.callers.rejectAllBut(c.listener.id)
	}
	deal := c.lobby.deal
	if len(deal.Seats) == 0 {
		deal = c.feed.dealFromRoster(c.lobby.roster, &c.view)
	}
	game := &Game{
		Seed: max(c.lobby.seed, 1), Rules: c.view.Room.Rules, Deal: deal,
		lobby: &c.lobby, name: c.view.Name, listener: c.listener.id, hosted: c.view.Room.Hosted,
	}
	game.unconfirmed = c.config.Relayed
	game.pausable = (game.hosted || deal.Refereed) && c.lobby.level >= 2 && c.view.onlyPerson()
	alone := len(c.lobby.roster) <= 1 && next.Starboard.Port() == c.listener.port
	switch {
	case c.lobby.frozenUntil > 0 && !game.hosted && !alone:
		game.outcome = ring.Frozen
	case alone:
	case deal.Refereed:
		game.links = dialReferee(c.effects, c.view.Name, next)
	default:
		game.ring = ring.New(now, c.effects, c.view.Name, c.lobby.roster, next)
		game.links = game.ring
	}
	c.game, c.startAt = game, 0
	c.lobby.state, c.lobby.frozenUntil, c.lobby.deal = welcomed, 0, proto.Deal{}
	c.lobby.send(proto.Ack)
	if !c.view.HasExtensions() {
		c.lobby.close()
	}
	c.unpark(now, anyPong)
}
