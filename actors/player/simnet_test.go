package player_test

import (
	"cmp"
	"container/heap"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"math/rand/v2"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

var (
	errRefused = errors.New("connection refused")
	errReset   = errors.New("connection reset")
)

// A simNet is a clock and a TCP network in which only the seed decides anything.
type simNet struct {
	*rand.Rand
	now        time.Duration
	maxDelay   time.Duration // one way
	eventQueue eventQueue
	planned    int
	hosts      map[netip.Addr]*host
	sockets    []*socket
	trace      io.Writer // nil for none
}

func (n *simNet) logf(format string, args ...any) {
	if n.trace != nil {
		fmt.Fprintf(n.trace, "%10.6f %s\n", n.now.Seconds(), fmt.Sprintf(format, args...))
	}
}

func (n *simNet) oneIn(count int) bool { return n.IntN(count) == 0 }

func (n *simNet) upTo(most time.Duration) time.Duration {
	return time.Duration(n.Int64N(int64(most) + 1))
}

// delay is mostly short, so that a long one is often overtaken.
func (n *simNet) delay() time.Duration { return n.upTo(n.maxDelay) >> (2 * n.IntN(3)) }

func (n *simNet) roundTrip() time.Duration { return 2 * n.maxDelay }

func (n *simNet) after(wait time.Duration, do func()) {
	n.planned++
	heap.Push(&n.eventQueue, &simEvent{n.now + max(wait, 0), n.planned, do})
}

func (n *simNet) runNext() {
	next := heap.Pop(&n.eventQueue).(*simEvent)
	n.now = next.at
	next.do()
}

func (n *simNet) close() {
	for _, s := range n.sockets {
		s.stop()
	}
}

type simEvent struct {
	at    time.Duration
	order int
	do    func()
}

// An eventQueue is a heap of events, the soonest first.
type eventQueue []*simEvent

func (a eventQueue) Len() int      { return len(a) }
func (a eventQueue) Swap(i, j int) { a[i], a[j] = a[j], a[i] }
func (a eventQueue) Less(i, j int) bool {
	return cmp.Or(cmp.Compare(a[i].at, a[j].at), a[i].order-a[j].order) < 0
}
func (a *eventQueue) Push(p any) { *a = append(*a, p.(*simEvent)) }
func (a *eventQueue) Pop() any {
	last := (*a)[len(*a)-1]
	*a = (*a)[:len(*a)-1]
	return last
}

// A host runs one process, and does for it what a link.Hub and a kernel would.
type host struct {
	net     *simNet
	name    proto.Name
	addr    netip.Addr
	callers proto.Speaker
	handle  func(proto.Event)
	tick    func()

	listeners    map[uint16]proto.ListenerID
	links        map[proto.LinkID]*socket
	lastPort     uint16
	lastAccepted proto.LinkID
	alarm        time.Duration

	stalledUntil time.Duration // nothing reaches it or leaves it before then

	dead    bool
	asleep  bool
	backlog map[proto.LinkID][]func() // what waits for a frozen process; link 0 is its timer
}

func (n *simNet) newHost(name proto.Name) *host {
	h := &host{
		net: n, name: name, addr: netip.AddrFrom4([4]byte{10, 0, 0, byte(1 + len(n.hosts))}), lastPort: 5000,
		listeners: map[uint16]proto.ListenerID{}, links: map[proto.LinkID]*socket{}, backlog: map[proto.LinkID][]func(){},
	}
	n.hosts[h.addr] = h
	return h
}

// run gives the process work, which waits while it is frozen.
func (h *host) run(link proto.LinkID, work func()) {
	switch {
	case h.dead:
	case h.asleep:
		h.backlog[link] = append(h.backlog[link], work)
	default:
		work()
	}
}

// wake works off the backlog, one link after another in any order.
func (h *host) wake() {
	h.asleep = false
	links := slices.Sorted(maps.Keys(h.backlog))
	h.net.Shuffle(len(links), func(i, j int) { links[i], links[j] = links[j], links[i] })
	for _, link := range links {
		for _, work := range h.backlog[link] {
			h.run(link, work)
		}
	}
	clear(h.backlog)
}

func (h *host) crash() {
	h.dead = true
	clear(h.listeners)
	for _, link := range slices.Sorted(maps.Keys(h.links)) {
		h.links[link].close()
	}
}

func (h *host) setAlarm(at time.Duration) {
	if at == h.alarm {
		return
	}
	if h.alarm = at; at == proto.Never {
		return
	}
	h.net.after(at-h.net.now, func() {
		if h.alarm == at {
			h.alarm = proto.Never
			h.run(0, h.tick)
		}
	})
}

func (h *host) do(effects []proto.Effect) {
	var written []*socket
	for _, effect := range effects {
		switch e := effect.(type) {
		case proto.Listen:
			h.lastPort++
			port := cmp.Or(e.Port, h.lastPort)
			h.listeners[port] = e.Listener
			h.net.after(0, func() { h.run(0, func() { h.handle(proto.Listening{Listener: e.Listener, Port: port}) }) })
		case proto.Unlisten:
			maps.DeleteFunc(h.listeners, func(_ uint16, listener proto.ListenerID) bool { return listener == e.Listener })
		case proto.Dial:
			h.dial(e)
		case proto.Send:
			if s := h.links[e.Link]; s != nil {
				s.outbox, written = e.Message.Append(s.outbox), append(written, s)
			}
		case proto.Close:
			if s := h.links[e.Link]; s != nil {
				s.close()
			}
		}
	}
	for _, s := range written {
		s.flush()
	}
}

// dial shakes hands with the other kernel, which answers for a frozen process too.
func (h *host) dial(e proto.Dial) {
	to := netip.MustParseAddrPort(e.Address)
	far, near := h.net.hosts[to.Addr()], h.newSocket(e.Link, e.Speaker)
	h.net.logf("%s dials %s at %s", h.name, far.name, to)
	h.net.after(h.net.delay(), func() {
		listener, open := far.listeners[to.Port()]
		if !open || near.closed {
			h.net.after(h.net.delay(), func() { near.end(errRefused) })
			return
		}
		far.lastAccepted--
		accepted := far.newSocket(far.lastAccepted, far.callers)
		near.peer, accepted.peer, accepted.connected = accepted, near, true
		far.run(accepted.link, func() {
			far.handle(proto.Accepted{Listener: listener, Link: accepted.link, Remote: netip.AddrPortFrom(h.addr, 1), Local: to})
		})
		accepted.transmit(func() {
			h.run(near.link, func() {
				near.connected = !near.closed
				near.flush()
			})
		})
	})
}

// A socket is one end of a connection.
type socket struct {
	host              *host
	link              proto.LinkID
	peer              *socket
	connected, closed bool
	cut               bool // by a reset: what is in flight is lost
	inbox, outbox     []byte
	lastArrival       time.Duration

	// The real reader runs as a coroutine, which yields nil when it needs more bytes.
	read func() (proto.Event, bool)
	stop func()
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

func (h *host) newSocket(link proto.LinkID, speaker proto.Speaker) *socket {
	s := &socket{host: h, link: link}
	s.read, s.stop = iter.Pull(func(yield func(proto.Event) bool) {
		reader := proto.NewReader(readerFunc(func(p []byte) (int, error) {
			if len(s.inbox) == 0 && !yield(nil) {
				return 0, io.EOF
			}
			n := copy(p, s.inbox)
			s.inbox = s.inbox[n:]
			return n, nil
		}), speaker)
		for {
			message, err := reader.Read()
			if err != nil {
				yield(proto.Closed{Link: link, Err: err})
				return
			}
			if !yield(proto.Heard{Link: link, Message: message}) {
				return
			}
		}
	})
	h.links[link], h.net.sockets = s, append(h.net.sockets, s)
	return s
}

// transmit has something arrive at the other end, after all that went before it.
func (s *socket) transmit(arrive func()) {
	n := s.host.net
	s.lastArrival = max(s.lastArrival, max(n.now, s.host.stalledUntil, s.peer.host.stalledUntil)+n.delay())
	n.after(s.lastArrival-n.now, func() {
		if !s.cut {
			arrive()
		}
	})
}

// flush sends the outbox, at times in pieces.
func (s *socket) flush() {
	for s.connected && len(s.outbox) > 0 {
		size := len(s.outbox)
		if s.host.net.oneIn(8) {
			size = 1 + s.host.net.IntN(size)
		}
		piece := s.outbox[:size]
		s.outbox = s.outbox[size:]
		s.transmit(func() { s.peer.host.run(s.peer.link, func() { s.peer.receive(piece) }) })
	}
}

func (s *socket) receive(bytes []byte) {
	for s.inbox = bytes; !s.closed; {
		switch event, _ := s.read(); e := event.(type) {
		case nil:
			return
		case proto.Closed:
			panic(fmt.Sprintf("%s cannot read what %s wrote: %v", s.host.name, s.peer.host.name, e.Err))
		case proto.Heard:
			if n := s.host.net; n.trace != nil {
				line, _, _ := strings.Cut(string(e.Message.Append(nil)), "\n")
				n.logf("%s hears %s on link %d: %.70s", s.host.name, s.peer.host.name, s.link, line)
			}
			s.host.handle(e)
		}
	}
}

// close drops what waits for a dial, as a link does, and sends the rest.
func (s *socket) close() {
	if s.closed {
		return
	}
	s.flush()
	s.closed = true
	delete(s.host.links, s.link)
	if s.peer != nil {
		s.transmit(func() { s.peer.end(io.EOF) })
	}
}

func (s *socket) end(err error) {
	s.host.run(s.link, func() {
		if !s.closed {
			s.host.net.logf("%s loses link %d: %v", s.host.name, s.link, err)
			s.close()
			s.host.handle(proto.Closed{Link: s.link, Err: err})
		}
	})
}

// reset cuts a connection. The other end learns of it at once, and this one soon.
func (s *socket) reset() {
	s.cut, s.peer.cut = true, true
	s.peer.end(errReset)
	s.host.net.after(s.host.net.delay(), func() { s.end(errReset) })
}
