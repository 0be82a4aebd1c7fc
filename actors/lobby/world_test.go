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
	fx      proto.Effects
	clock   time.Duration
	clients []*client // the client of link -1 first
	ordered []Order
	lent    map[GameID]bool // holds gates or routes
	running map[BotID]bool
	sloppy  bool // skips the checks, to build a crowd quickly
}

type client struct {
	w      *world
	link   proto.LinkID
	name   proto.Name
	heard  []proto.Message
	more   bool // has sent AskMore
	quiet  bool // does not ping
	closed bool
}

func newWorld(t tester, changes ...func(*Config)) *world {
	config := Config{Limits: DefaultLimits, Random: rand.NewChaCha8([32]byte{})}
	for _, change := range changes {
		change(&config)
	}
	w := &world{tester: t, lent: map[GameID]bool{}, running: map[BotID]bool{}}
	w.Lobby = New(&w.fx, config)
	return w
}

func (w *world) collect() {
	w.Helper()
	for _, order := range w.Orders() {
		w.ordered = append(w.ordered, order)
		w.checkOrder(order)
	}
	for _, effect := range w.fx.Take() {
		switch e := effect.(type) {
		case proto.Send:
			c := w.client(e.Link)
			c.checkMessage(e.Message)
			c.heard = append(c.heard, e.Message)
		case proto.Close:
			w.client(e.Link).closed = true
		default:
			w.Fatalf("a lobby has no use for %#v", e)
		}
	}
	if !w.sloppy {
		w.checkState()
	}
}

func (w *world) client(link proto.LinkID) *client {
	if link >= 0 || w.clients[-link-1].closed {
		w.Fatalf("an effect on link %d, which is not open", link)
	}
	return w.clients[-link-1]
}

func (w *world) learn(news News) {
	w.Learn(w.clock, news)
	w.collect()
}

// pass lets time go by, with a ping from each client before each tick.
func (w *world) pass(span time.Duration) {
	end := w.clock + span
	for w.Deadline() <= end {
		w.clock = max(w.clock, w.Deadline())
		for _, c := range w.clients {
			if m := w.links[c.link]; m != nil && m.stage != stranger && !c.quiet {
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

func (w *world) berth(guest Visitor) *client {
	c, accepted := w.accept(fmt.Sprintf("240.0.%d.%d", len(w.clients)/256, len(w.clients)%256), "240.9.9.9")
	w.Admit(w.clock, accepted, guest)
	w.collect()
	return c
}

func (w *world) veteran(name proto.Name) *client { return w.dial().intro(name) }

// person joins from a berth, which needs no probe.
func (w *world) person(name proto.Name, first ...proto.Message) *client {
	return w.berth(Visitor{}).join(name, first...)
}

// arrive connects the bots that the lobby has ordered.
func (w *world) arrive() (bots []*client) {
	for _, run := range take[RunBot](w) {
		if c := w.berth(Visitor{Bot: run.Bot}); !c.closed {
			bots = append(bots, c.join(run.Name, proto.IAmBot))
		}
	}
	return bots
}

// take removes the orders of one type from those seen so far.
func take[O Order](w *world) (taken []O) {
	w.ordered = slices.DeleteFunc(w.ordered, func(order Order) bool {
		o, ok := order.(O)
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
		c.more = c.more || m == proto.AskMore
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
	return c.send(proto.AskMore).send(first...).intro(name)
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

// end reports a game and comes back.
func (c *client) end(report proto.Report) { c.send(proto.Ack, report, proto.Return{Port: 6000}) }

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

func (c *client) sentAway(why string) {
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

// ledger is a host's records: "owned" is account 7's, and account 13 is banned.
type ledger struct{}

func (ledger) Owner(name proto.Name) record.AccountID {
	if name.Is("owned") {
		return 7
	}
	return 0
}

func (ledger) Banned(account record.AccountID, address netip.Addr) bool {
	return account == 13 || address == ip("203.0.113.13")
}

func withRecords(c *Config) { c.Records = ledger{} }
