package lobby

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// tester is what a world needs of testing.T and of rapid.T.
type tester interface {
	Helper()
	Fatalf(format string, args ...any)
}

// world plays the host and the clients of one lobby, and checks after every
// step what must always hold.
type world struct {
	tester
	*Lobby
	clock     time.Duration
	lasted    time.Duration          // see client.end
	clients   []*client              // the client of link -1 first
	effects   []Effect               // other than Send and Close
	rings     map[record.GameID]bool // hold ports or routes
	running   map[room.PlayerID]bool
	unchecked bool // skips the checks, to build a large lobby quickly
}

type client struct {
	w      *world
	link   proto.LinkID
	name   proto.Name
	heard  []proto.Message
	level  int
	quiet  bool // does not ping
	closed bool
}

func newWorld(t tester, changes ...func(*Config)) *world {
	config := Config{Limits: DefaultLimits, Random: rand.NewChaCha8([32]byte{})}
	for _, change := range changes {
		change(&config)
	}
	w := &world{tester: t, rings: map[record.GameID]bool{}, running: map[room.PlayerID]bool{}}
	w.Lobby = New(config)
	return w
}

func (w *world) collect() {
	w.Helper()
	for _, effect := range w.Effects() {
		switch e := effect.(type) {
		case Send:
			c := w.client(e.Link)
			c.checkMessage(e.Message)
			c.heard = append(c.heard, e.Message)
		case Close:
			w.client(e.Link).closed = true
		default:
			w.effects = append(w.effects, effect)
			w.checkEffect(effect)
		}
	}
	if !w.unchecked {
		w.checkState()
	}
}

func (w *world) client(link proto.LinkID) *client {
	if link >= 0 || w.clients[-link-1].closed {
		w.Fatalf("an effect on link %d, which is not open", link)
	}
	return w.clients[-link-1]
}

func (w *world) complete(result Result) {
	w.Complete(w.clock, result)
	w.collect()
}

// pass lets time go by, with a ping from each client before each tick.
func (w *world) pass(span time.Duration) {
	end := w.clock + span
	for w.Deadline() <= end {
		w.clock = max(w.clock, w.Deadline())
		for _, c := range w.clients {
			if m := w.members.byLink[c.link]; m != nil && m.phase != connecting && !c.quiet {
				w.Handle(w.clock, proto.Heard{Link: c.link, Message: proto.Ping})
			}
		}
		w.Tick(w.clock)
		w.collect()
	}
	w.clock = end
}

func (w *world) accept(from, via string) (*client, proto.Accepted) {
	c := &client{w: w, link: proto.LinkID(-1 - len(w.clients))}
	w.clients = append(w.clients, c)
	return c, proto.Accepted{Link: c.link, Remote: netip.AddrPortFrom(ip(from), 50_000), Local: netip.AddrPortFrom(ip(via), proto.DefaultPort)}
}

func (w *world) dialFrom(from, via string) *client {
	c, accepted := w.accept(from, via)
	w.Handle(w.clock, accepted)
	w.collect()
	return c
}

func (w *world) dial() *client { return w.dialFrom("127.0.0.1", "127.0.0.1") }

func (w *world) hosted(visitor Visitor) *client {
	c, accepted := w.accept(fmt.Sprintf("240.0.%d.%d", len(w.clients)/256, len(w.clients)%256), "240.9.9.9")
	w.Admit(w.clock, accepted, visitor)
	w.collect()
	return c
}

func (w *world) classic(name proto.Name) *client { return w.dial().intro(name) }

// person joins as a hosted player, who needs no probe.
func (w *world) person(name proto.Name, first ...proto.Message) *client {
	return w.hosted(Visitor{}).join(name, first...)
}

// connectBots connects the bots that the lobby has asked for.
func (w *world) connectBots() (bots []*client) {
	for _, run := range take[RunBot](w) {
		if c := w.hosted(Visitor{Bot: run.Bot}); !c.closed {
			bots = append(bots, c.join(run.Name, proto.IAmBot))
		}
	}
	return bots
}

// take removes the effects of one type from those seen so far.
func take[O Effect](w *world) (taken []O) {
	w.effects = slices.DeleteFunc(w.effects, func(effect Effect) bool {
		o, ok := effect.(O)
		if ok {
			taken = append(taken, o)
		}
		return ok
	})
	return taken
}

func (c *client) send(messages ...proto.Message) *client {
	c.w.Helper()
	for _, m := range messages {
		if member := c.w.members.byLink[c.link]; member != nil && member.phase == connecting {
			if m == proto.AskMore {
				c.level = max(c.level, 1)
			} else if level, ok := m.(proto.ClientLevel); ok && c.level > 0 {
				c.level = int(level)
			}
		}
		c.w.Handle(c.w.clock, proto.Heard{Link: c.link, Message: m})
		c.w.collect()
	}
	return c
}

func (c *client) intro(name proto.Name) *client {
	c.name = name
	return c.send(proto.Intro{Port: uint16(5000 - c.link%1000), Name: name})
}

func (c *client) join(name proto.Name, first ...proto.Message) *client {
	return c.send(proto.AskMore, proto.ClientLevel(2)).send(first...).intro(name)
}

// say forgets what was heard before, so that what follows is about the answer.
func (c *client) say(text string) *client {
	c.heard = nil
	return c.send(proto.Say{Text: text})
}

func (c *client) hangUp() {
	c.closed = true
	c.w.Handle(c.w.clock, proto.Closed{Link: c.link})
	c.w.collect()
}

// end reports a game and comes back. To a referee, each player who ends has lasted
// a millisecond longer than the one before.
func (c *client) end(report proto.Report) {
	c.send(proto.Ack)
	if c.level >= 2 {
		c.w.lasted += time.Millisecond
		c.send(proto.Track{Chunk: replay.NewChunk(c.w.lasted, nil)})
	}
	c.send(report, proto.Return{Port: 6000})
}

func all[M proto.Message](c *client) (found []M) {
	for _, message := range c.heard {
		if m, ok := message.(M); ok {
			found = append(found, m)
		}
	}
	return found
}

func last[M proto.Message](c *client) M {
	c.w.Helper()
	found := all[M](c)
	if len(found) == 0 {
		c.w.Fatalf("%s got no %T in:\n%s", c.name, *new(M), c.transcript())
	}
	return found[len(found)-1]
}

func (c *client) transcript() string {
	var text []byte
	for _, m := range c.heard {
		if m != proto.Pong {
			text = m.Append(text)
		}
	}
	return string(text)
}

// hears checks that the texts came in that order, and forgets all that was heard.
func (c *client) hears(texts ...string) *client {
	c.w.Helper()
	rest := c.transcript()
	for _, text := range texts {
		var found bool
		if _, rest, found = strings.Cut(rest, text); !found {
			c.w.Fatalf("%s did not hear %q in:\n%s", c.name, text, c.transcript())
		}
	}
	c.heard = nil
	return c
}

func (c *client) neverHeard(text string) {
	c.w.Helper()
	if strings.Contains(c.transcript(), text) {
		c.w.Fatalf("%s heard %q in:\n%s", c.name, text, c.transcript())
	}
}

func (c *client) refused(why string) {
	c.w.Helper()
	equal(c.w, c.hears(why).closed, true)
}

func (c *client) room() proto.Room {
	c.w.Helper()
	return last[proto.Room](c)
}

// seats spells the room as "name status wins place kos sent", a seat at a time.
func (c *client) seats() string {
	var seats []string
	for _, s := range c.room().Seats {
		seats = append(seats, fmt.Sprint(s.Name, " ", s.Status, " ", s.Wins, s.Place, s.KOs, s.Sent))
	}
	return strings.Join(seats, ", ")
}

func equal[T comparable](t tester, got, want T) {
	t.Helper()
	if got != want {
		t.Fatalf("got  %v\nwant %v", got, want)
	}
}

func ip(text string) netip.Addr { return netip.MustParseAddr(text) }

func play(room string) proto.Join { return proto.Join{Intent: proto.Play, Room: room} }

func watch(room string) proto.Join { return proto.Join{Intent: proto.Watch, Room: room} }

func read(text []byte, from proto.Speaker) (messages []proto.Message) {
	for reader := proto.NewReader(bytes.NewReader(text), from); ; {
		m, err := reader.Read()
		if err != nil {
			return messages
		}
		messages = append(messages, m)
	}
}

// lookAlike is "owned" with a Cyrillic letter.
const lookAlike proto.Name = "\u043ewned"

// records is a host's store: "owned" and "~old" are account 7's, lookAlike is
// account 9's, and account 13 is banned.
type records struct{}

func (records) Owner(name proto.Name) record.AccountID {
	switch {
	case name == lookAlike:
		return 9
	case name.Is("owned"), name == "~old":
		return 7
	}
	return 0
}

func (records) Banned(account record.AccountID, address netip.Addr) bool {
	return account == 13 || address == ip("203.0.113.13")
}

func withRecords(c *Config) { c.Records = records{} }

func (c *client) id() room.PlayerID { return c.w.members.byLink[c.link].ID }

// from joins as a hosted player from a real address.
func (w *world) from(address string, name proto.Name, first ...proto.Message) *client {
	return w.hosted(Visitor{Address: ip(address)}).join(name, first...)
}

func (w *world) account(id record.AccountID, name proto.Name, first ...proto.Message) *client {
	return w.hosted(Visitor{Account: id}).join(name, first...)
}

func ackAll(clients ...*client) {
	for _, c := range clients {
		c.send(proto.Ack)
	}
}

var (
	private    = proto.Join{Intent: proto.CreatePrivate}
	quickMatch = proto.Join{Intent: proto.QuickMatch}
)
