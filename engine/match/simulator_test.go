package match

import (
	"container/heap"
	"math/rand/v2"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/engine/replay"
)

const (
	ms        = time.Millisecond
	countdown = 1500 * ms
	stall     = 3 * time.Second
)

// simulator runs a referee and its clients on the host's clock.
type simulator struct {
	now     time.Duration
	agenda  agenda
	count   int
	referee *Referee
	clients []*client
	events  []Event
}

type task struct {
	at     time.Duration
	number int // keeps tasks of one moment in order
	run    func()
}

type agenda []task

func (a agenda) Len() int      { return len(a) }
func (a agenda) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a *agenda) Push(t any)   { *a = append(*a, t.(task)) }

func (a agenda) Less(i, j int) bool {
	return a[i].at < a[j].at || a[i].at == a[j].at && a[i].number < a[j].number
}

func (a *agenda) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

// newSimulator gives each seat an honest client on a perfect network.
func newSimulator(seats []Seat, random *rand.Rand) *simulator {
	m, err := New(Config{Start: countdown, Seats: seats})
	if err != nil {
		panic(err)
	}
	s := &simulator{referee: m}
	for i, seat := range seats {
		s.clients = append(s.clients, &client{
			sim:     s,
			seat:    i,
			game:    engine.New(seat.Setup),
			bot:     bot.New(3, 2+2*random.Float64(), random.Uint64()),
			speed:   1,
			tiresAt: 2 * time.Minute,
			up:      link{random: random},
			down:    link{random: random},
		})
	}
	return s
}

func (s *simulator) at(at time.Duration, run func()) {
	s.count++
	heap.Push(&s.agenda, task{at, s.count, run})
}

func (s *simulator) run() {
	for _, c := range s.clients {
		c.start = c.down.arrival(0) + countdown
		s.at(c.start, c.wake)
	}
	for !s.referee.Over() {
		if deadline := s.referee.Deadline(); len(s.agenda) == 0 || deadline < s.agenda[0].at {
			s.now = deadline
			s.pass(s.referee.Tick(s.now))
			continue
		}
		next := heap.Pop(&s.agenda).(task)
		s.now = next.at
		next.run()
	}
}

// pass is the host: it sends each penalty to its player.
func (s *simulator) pass(events []Event) {
	s.events = append(s.events, events...)
	for _, event := range events {
		if p, ok := event.(Penalty); ok {
			c := s.clients[p.To]
			s.at(c.down.arrival(s.now)+c.penaltyDelay, func() { c.receive(p) })
		}
	}
}

// link is one direction of a connection. It keeps its messages in order.
type link struct {
	random          *rand.Rand
	latency, jitter time.Duration
	stalls          bool
	stallAt         time.Duration
	last            time.Duration
}

// spoil gives the link up to 300 ms of latency, up to 200 ms more of jitter, and stalls.
func (l *link) spoil() {
	l.latency, l.jitter = min(between(l.random, 0, 400*ms), 300*ms), between(l.random, 0, 200*ms)
	l.stalls = true
	l.stallAt = max(0, between(l.random, -3*time.Second, 20*time.Second))
}

func (l *link) arrival(sent time.Duration) time.Duration {
	for l.stalls && sent >= l.stallAt+stall {
		l.stallAt += between(l.random, 8*time.Second, 30*time.Second)
	}
	if l.stalls && sent >= l.stallAt {
		sent = l.stallAt + stall
	}
	l.last = max(l.last, sent+l.latency+between(l.random, 0, l.jitter))
	return l.last
}

func between(random *rand.Rand, low, high time.Duration) time.Duration {
	return low + time.Duration(random.Int64N(int64(high-low)+1))
}

// client is a player with a clock of its own. A bot presses its keys.
type client struct {
	sim      *simulator
	seat     int
	up, down link
	start    time.Duration // on the host's clock
	speed    float64       // of its clock
	tiresAt  time.Duration // from then on it presses nothing but hard drop
	idle     bool          // it presses nothing at all

	game   engine.Game
	bot    *bot.Bot
	sender Sender
	keysAt time.Duration
	wakeAt time.Duration

	// The ways to be dishonest.
	penaltyDelay time.Duration
	edit         func(clock time.Duration, inputs []replay.Input) []replay.Chunk
}

func (c *client) clock() time.Duration {
	return max(0, time.Duration(float64(c.sim.now-c.start)*c.speed).Truncate(ms))
}

func (c *client) playing() bool { return c.game.State() == engine.Playing }

func (c *client) wake() {
	if c.sim.now < c.wakeAt {
		return // a penalty has moved the alarm
	}
	c.advance()
	if c.playing() && !c.idle && c.clock() >= c.keysAt {
		keys := []engine.Action{engine.HardDrop}
		c.keysAt = c.clock() + 200*ms
		if c.clock() < c.tiresAt {
			keys = c.bot.Keys(&c.game)
			c.keysAt = c.bot.Deadline()
		}
		for _, key := range keys {
			c.input(replay.Input{Action: key})
		}
	}
	c.send()
}

func (c *client) receive(p Penalty) {
	if c.playing() {
		c.advance()
		c.input(replay.Input{Penalty: p.Lines, From: p.From})
		c.send()
	}
}

func (c *client) advance() {
	for {
		if _, locked := c.game.Advance(c.clock()); !locked {
			return
		}
		c.sender.Flush()
	}
}

func (c *client) input(in replay.Input) {
	if !c.playing() {
		return
	}
	in.At = c.clock()
	c.sender.Add(in)
	if _, locked := in.Apply(&c.game); locked {
		c.sender.Flush()
	}
}

func (c *client) send() {
	if !c.playing() {
		c.sender.Flush()
	}
	for chunk := c.sender.Next(c.clock()); chunk != nil; chunk = c.sender.Next(c.clock()) {
		chunks := []replay.Chunk{chunk}
		if c.edit != nil {
			clock, inputs, _ := chunk.Decode(nil)
			chunks = c.edit(clock, inputs)
		}
		for _, chunk := range chunks {
			c.sim.at(c.up.arrival(c.sim.now), func() { c.sim.pass(c.sim.referee.Play(c.sim.now, c.seat, chunk)) })
		}
	}
	if !c.playing() {
		c.wakeAt = engine.Never
		return
	}
	next := min(c.sender.Deadline(), c.game.Deadline())
	if !c.idle {
		next = min(next, c.keysAt)
	}
	c.wakeAt = max(c.sim.now, c.start+time.Duration(float64(next)/c.speed)+time.Microsecond)
	c.sim.at(c.wakeAt, c.wake)
}

func eventsOf[E Event](events []Event) (found []E) {
	for _, event := range events {
		if e, ok := event.(E); ok {
			found = append(found, e)
		}
	}
	return found
}

func seatsFor(mode engine.Mode, players int, random *rand.Rand) []Seat {
	seats := make([]Seat, players)
	for i, setup := range Deal(mode, players, random) {
		seats[i] = Seat{Name: string(rune('A' + i)), Setup: setup}
	}
	return seats
}
