package ring

import (
	"net/netip"
	"slices"

	"github.com/lolgrid/lolgrid/proto"
)

// A seat is another player of the game. A neighbour whom the lobby left off its
// list has no name until they give one.
type seat struct {
	proto.Player
	out      bool // by rule 3
	saidLost bool // on an inbound link: enough to show the player as out, but not to mark them
}

// seats are the other players: starboard first, larboard last.
type seats []seat

// candidates orders the other players by rule 1. Between starboard and larboard they
// are in list order from self. A neighbour gets a seat even if the list leaves them out.
func candidates(self proto.Name, players proto.Roster, next proto.Neighbours) seats {
	listed := make(seats, len(players))
	for i, p := range players {
		listed[i].Player = p
	}
	if me := listed.byName(self); me >= 0 {
		listed = slices.Concat(listed[me+1:], listed[:me])
	} else if first := listed.byAddress(next.Starboard); first >= 0 {
		listed = slices.Concat(listed[first:], listed[:first])
	}
	if listed.byAddress(next.Starboard) == len(listed)-1 {
		slices.Reverse(listed)
	}

	neighbour := func(address netip.AddrPort) seat {
		if i := listed.byAddress(address); i >= 0 {
			return listed[i]
		}
		return seat{Player: proto.Player{Address: address}}
	}
	ordered := seats{neighbour(next.Starboard)}
	for _, s := range listed {
		if s.Name != self && s.Address != next.Larboard && ordered.byAddress(s.Address) < 0 {
			ordered = append(ordered, s)
		}
	}
	if next.Larboard != next.Starboard {
		ordered = append(ordered, neighbour(next.Larboard))
	}
	return ordered
}

// byAddress finds the seat with an address, or returns -1.
func (all seats) byAddress(address netip.AddrPort) int {
	return slices.IndexFunc(all, func(s seat) bool { return s.Address == address })
}

// byName finds the seat with a name, or returns -1. The exact spelling goes
// first, since another lobby may tell "Bob" from "bob".
func (all seats) byName(name proto.Name) int {
	if i := slices.IndexFunc(all, func(s seat) bool { return s.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(all, func(s seat) bool { return s.Name.Is(name) })
}

// byCaller is byName, except that an unknown caller is taken to be larboard if the list left larboard out.
func (all seats) byCaller(name proto.Name) int {
	seat := all.byName(name)
	if last := len(all) - 1; seat < 0 && all[last].claim(name) {
		return last
	}
	return seat
}

// firstIn finds the first seat that is not marked out, or returns -1.
func (all seats) firstIn() int { return slices.IndexFunc(all, func(s seat) bool { return !s.out }) }

// claim reports whether the seat's player goes by name. A nameless seat takes it.
func (s *seat) claim(name proto.Name) bool {
	if s.Name == "" {
		s.Name = name
	}
	return s.Name.Is(name)
}
