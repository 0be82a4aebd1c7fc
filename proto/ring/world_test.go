package ring

import (
	"bytes"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/proto"
)

// A world is the players of one game and the wires between them. It shares with
// the world before it whatever a move has not changed.
type world struct {
	effects *proto.Effects
	rings   []*Ring
	wires   []wire
	resets  int  // still to come
	stuck   bool // a time-out did not end its link
}

// A wire is a connection. Its dialler knows it by id, and the other end by -id.
type wire struct {
	id       proto.LinkID
	ends     [2]end // the dialler's, then the other
	accepted bool   // the HOHAI has arrived
}

type end struct {
	player int
	closed bool
	inbox  []proto.Message
}

// Players are a, b, c… and listen on ports 1, 2, 3…
const names = "abcde"

func name(player int) proto.Name { return proto.Name(names[player : player+1]) }

func address(player int) netip.AddrPort {
	return netip.AddrPortFrom(netip.AddrFrom4([4]byte{192, 0, 2, 1}), uint16(player+1))
}

func owner(address netip.AddrPort) int { return int(address.Port()) - 1 }

func newWorld(players int) *world {
	w := &world{effects: new(proto.Effects), resets: 1}
	var roster proto.Roster
	for p := range players {
		roster = append(roster, proto.Player{Name: name(p), Address: address(p)})
	}
	for p := range players {
		next := proto.Neighbours{Starboard: address((p + 1) % players), Larboard: address((p + players - 1) % players)}
		w.rings = append(w.rings, New(0, w.effects, name(p), roster, next))
		w.carryOut(p)
	}
	return w
}

// A move is something that happens to a player, most often at one end of a wire.
type move struct {
	kind               kind
	player, wire, side uint8
}

type kind uint8

const (
	hears kind = iota
	seesClose
	timesOut
	seesReset
	outlastsProbation
	loses
	vanishes
)

func (w *world) playing(e *end) bool { return w.rings[e.player].outcome == Playing }

// doomed reports whether the far end has let go of the wire, or may do so.
func (w *world) doomed(far *end) bool { return far.closed || !w.playing(far) }

// atRest reports whether nothing more is bound to happen.
func (w *world) atRest() bool {
	for i := range w.wires {
		for side := range 2 {
			if near := &w.wires[i].ends[side]; !near.closed && (len(near.inbox) > 0 || w.doomed(&w.wires[i].ends[1-side])) {
				return false
			}
		}
	}
	return true
}

func (w *world) moves() (moves []move) {
	for i, wire := range w.wires {
		dialler := &w.rings[wire.ends[0].player].starboard
		for side, near := range wire.ends {
			offer := func(k kind, possible bool) {
				if possible && !near.closed {
					moves = append(moves, move{k, uint8(near.player), uint8(i), uint8(side)})
				}
			}
			doomed := w.doomed(&wire.ends[1-side])
			offer(hears, len(near.inbox) > 0)
			offer(seesClose, doomed)
			offer(timesOut, doomed && (side == 0 || wire.accepted))
			offer(seesReset, !doomed && dialler.Linked && w.resets > 0)
			offer(outlastsProbation, !doomed && side == 0 && dialler.Linked && dialler.onProbation())
		}
	}
	for p, r := range w.rings {
		if r.outcome == Playing {
			moves = append(moves, move{kind: loses, player: uint8(p)}, move{kind: vanishes, player: uint8(p)})
		}
	}
	return moves
}

func (s *outbound) onProbation() bool { return s.redialled && s.greeted == 0 }

func (w *world) after(m move) *world {
	r := *w.rings[m.player]
	r.seats, r.callers = slices.Clone(r.seats), slices.Clone(r.callers)
	next := *w
	next.rings, next.wires = slices.Clone(w.rings), slices.Clone(w.wires)
	next.rings[m.player] = &r
	switch m.kind {
	case loses:
		r.Lose()
	case vanishes:
		r.Freeze()
	default:
		next.moveWire(m, &r)
	}
	next.carryOut(int(m.player))
	return &next
}

func (w *world) moveWire(m move, r *Ring) {
	wire := &w.wires[m.wire]
	near, id := &wire.ends[m.side], [2]proto.LinkID{wire.id, -wire.id}[m.side]
	switch m.kind {
	case hears:
		message := near.inbox[0]
		near.inbox = near.inbox[1:]
		if hello, ok := message.(proto.Hello); ok {
			wire.accepted = true
			r.Call(0, id, hello.Name)
		} else {
			r.Hear(0, id, message)
		}
	case seesReset:
		w.resets--
		fallthrough
	case seesClose:
		near.closed, near.inbox = true, nil
		r.Closed(0, id)
	case timesOut:
		r.find(id).heard -= greetingTimeout
		if m.side == 0 {
			r.starboard.greeted -= greetingTimeout
		}
		if r.Deadline() <= 0 {
			r.Tick(0)
		}
		w.stuck = r.find(id) != nil
	case outlastsProbation:
		r.starboard.greeted -= minRedialLife
	}
}

// carryOut does what a player has asked for, and forgets the wires that nobody
// who plays can hear from.
func (w *world) carryOut(player int) {
	for _, effect := range w.effects.Take() {
		switch e := effect.(type) {
		case proto.Dial:
			callee := owner(netip.MustParseAddrPort(e.Address))
			w.wires = append(w.wires, wire{id: e.Link, ends: [2]end{{player: player}, {player: callee}}})
		case proto.Send:
			if _, board := e.Message.(proto.Board); !board {
				if _, far := w.ends(e.Link); !far.closed {
					far.inbox = append(slices.Clip(far.inbox), e.Message)
				}
			}
		case proto.Close:
			near, _ := w.ends(e.Link)
			near.closed, near.inbox = true, nil
		}
	}
	w.wires = slices.DeleteFunc(w.wires, func(x wire) bool { return x.ends[0].closed && w.doomed(&x.ends[1]) })
}

func (w *world) ends(id proto.LinkID) (near, far *end) {
	ends := &w.wires[slices.IndexFunc(w.wires, func(x wire) bool { return x.id == max(id, -id) })].ends
	if id > 0 {
		return &ends[0], &ends[1]
	}
	return &ends[1], &ends[0]
}

// fingerprint is equal for worlds with the same futures. Each player is described
// in steps round the ring from itself, and the least turn of the ring is taken.
// It leaves out link numbers, what is only for show, the order of callers and the
// LARBOARD address that follows from it (which no Ring reads), and all about a
// player who is out but the outcome and where it forwards callers.
func (w *world) fingerprint() []byte {
	var starts [len(names)]int
	b := make([]byte, 0, 256)
	for p, r := range w.rings {
		starts[p] = len(b)
		b = r.appendState(append(b, '|', byte(w.resets)))
		for i := range w.wires {
			if x := &w.wires[i]; x.ends[0].player == p {
				b = x.appendState(b, len(w.rings))
			}
		}
	}
	size, twice := len(b), slices.Repeat(b, 2)
	least := twice[:size]
	for _, start := range starts[1:len(w.rings)] {
		if turned := twice[start:][:size]; bytes.Compare(turned, least) < 0 {
			least = turned
		}
	}
	return least
}

func (r *Ring) appendState(b []byte) []byte {
	b = append(b, byte(r.outcome))
	switch s := &r.starboard; r.outcome {
	case Playing:
		b = append(b, byte(s.seat), bits(r.called, s.id != 0, s.Linked, s.onProbation()))
		for i := range r.seats {
			b = append(b, byte(r.linksFrom(i))<<1|bits(r.seats[i].out))
		}
	case Lost, NoContest:
		b = append(b, byte(s.seat))
	}
	return b
}

func (x *wire) appendState(b []byte, players int) []byte {
	steps := func(player int) byte { return byte((player + players - x.ends[0].player) % players) }
	b = append(b, '-', steps(x.ends[1].player), bits(x.accepted, x.ends[0].closed, x.ends[1].closed))
	for side := range x.ends {
		for _, m := range x.ends[side].inbox {
			switch m := m.(type) {
			case proto.Hello:
				b = append(b, 'H')
			case proto.Greeting:
				b = append(b, 'G')
			case proto.Lost:
				if b = append(b, m.Side[0]); m.Side == proto.Starboard {
					b = append(b, steps(owner(m.Successor)))
				}
			}
		}
		b = append(b, ';')
	}
	return b
}

func bits(flags ...bool) (b byte) {
	for _, flag := range flags {
		if b <<= 1; flag {
			b++
		}
	}
	return b
}

func (w *world) describe(m move) string {
	who := name(int(m.player))
	switch m.kind {
	case loses:
		return fmt.Sprintf("%s loses", who)
	case vanishes:
		return fmt.Sprintf("%s crashes or freezes", who)
	}
	ends := w.wires[m.wire].ends
	what := [...]string{
		seesClose: "sees a close", timesOut: "times out", seesReset: "sees a reset", outlastsProbation: "outlasts the minRedialLife",
	}[m.kind]
	if m.kind == hears {
		what = "hears " + strings.TrimSpace(string(ends[m.side].inbox[0].Append(nil)))
	}
	return fmt.Sprintf("on %s→%s, %s %s", name(ends[0].player), name(ends[1].player), who, what)
}
