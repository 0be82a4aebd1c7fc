package proto

import (
	"math"
	"net/netip"
	"time"
)

// Never is the deadline of a state machine that waits for nothing.
const Never time.Duration = math.MaxInt64

// LinkID names one connection. Dialled links count up from 1, accepted ones down
// from -1, and none is used twice.
type LinkID int64

// ListenerID names one listening port. Zero is none.
type ListenerID int64

// MaxCallers is the most links that are open through one player's listener.
const MaxCallers = 4 * MaxSeats

// Event is something that happened on the network.
type Event interface{ event() }

type (
	// Listening answers Listen with the port, or with why there is none. It comes again,
	// with an error, if the port closes before its Unlisten, as when a tunnel ends.
	Listening struct {
		Listener ListenerID
		Port     uint16
		Err      error
	}
	// Accepted is a new connection, before anything is heard on it.
	Accepted struct {
		Listener      ListenerID
		Link          LinkID
		Remote, Local netip.AddrPort
	}
	// Heard is a message from the other end of a link.
	Heard struct {
		Link    LinkID
		Message Message
	}
	// Closed is a link's last event: its dial failed, or it has ended.
	Closed struct {
		Link LinkID
		Err  error
	}
)

func (Listening) event() {}
func (Accepted) event()  {}
func (Heard) event()     {}
func (Closed) event()    {}

// Effect is something that a state machine wants done on the network.
type Effect interface{ effect() }

type (
	// Listen opens a listener for peers, on any free port if Port is 0.
	Listen struct {
		Listener ListenerID
		Port     uint16
	}
	// Unlisten closes a listener, but not the links that came through it.
	Unlisten struct{ Listener ListenerID }
	// Dial opens a link. What is sent before it connects waits in order.
	Dial struct {
		Link    LinkID
		Address string
		Speaker Speaker
	}
	// Send says a message on a link.
	Send struct {
		Link    LinkID
		Message Message
	}
	// Close ends a link once what was sent has gone out. Events that were
	// already on their way may still arrive, and are to be ignored.
	Close struct{ Link LinkID }
)

func (Listen) effect()   {}
func (Unlisten) effect() {}
func (Dial) effect()     {}
func (Send) effect()     {}
func (Close) effect()    {}

// Effects collects, in order, what the machines of one player or lobby want done.
type Effects struct {
	list []Effect
	last int64
}

// Listen asks for a listener.
func (e *Effects) Listen(port uint16) ListenerID {
	e.last++
	e.list = append(e.list, Listen{ListenerID(e.last), port})
	return ListenerID(e.last)
}

// Unlisten asks to close a listener.
func (e *Effects) Unlisten(id ListenerID) { e.list = append(e.list, Unlisten{id}) }

// Dial asks for a link to someone who talks as speaker.
func (e *Effects) Dial(address string, speaker Speaker) LinkID {
	e.last++
	e.list = append(e.list, Dial{LinkID(e.last), address, speaker})
	return LinkID(e.last)
}

// Send asks to say the messages on a link.
func (e *Effects) Send(link LinkID, messages ...Message) {
	for _, m := range messages {
		e.list = append(e.list, Send{link, m})
	}
}

// Close asks to end a link.
func (e *Effects) Close(link LinkID) { e.list = append(e.list, Close{link}) }

// Take returns what was asked since the last call, valid until more is asked.
func (e *Effects) Take() []Effect {
	list := e.list
	e.list = e.list[:0]
	return list
}
