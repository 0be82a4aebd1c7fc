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
	saidLost bool // on an inbound link: fit to show, but no evidence
}

// candidates is rule 1: starboard first, larboard last, and the rest in list
// order from self. Where the list and the neighbours disagree, the neighbours
// win, so there is always a seat.
func candidates(self proto.Name, players proto.Roster, next proto.Neighbours) []seat {
	listed := make([]seat, len(players))
	for i, p := range players {
		listed[i].Player = p
	}
	if me := named(listed, self); me >= 0 {
		listed = slices.Concat(listed[me+1:], listed[:me])
	} else if first := at(listed, next.Starboard); first >= 0 {
		listed = slices.Concat(listed[first:], listed[:first])
	}
	if at(listed, next.Starboard) == len(listed)-1 {
		slices.Reverse(listed)
	}

	neighbour := func(address netip.AddrPort) seat {
		if i := at(listed, address); i >= 0 {
			return listed[i]
		}
		return seat{Player: proto.Player{Address: address}}
	}
	seats := []seat{neighbour(next.Starboard)}
	for _, s := range listed {
		if s.Name != self && s.Address != next.Larboard && at(seats, s.Address) < 0 {
			seats = append(seats, s)
		}
	}
	if next.Larboard != next.Starboard {
		seats = append(seats, neighbour(next.Larboard))
	}
	return seats
}

// at finds the seat with an address, or returns -1.
func at(seats []seat, address netip.AddrPort) int {
	return slices.IndexFunc(seats, func(s seat) bool { return s.Address == address })
}

// named finds the seat with a name, or returns -1. The exact spelling goes
// first, since another lobby may tell "Bob" from "bob".
func named(seats []seat, name proto.Name) int {
	if i := slices.IndexFunc(seats, func(s seat) bool { return s.Name == name }); i >= 0 {
		return i
	}
	return slices.IndexFunc(seats, func(s seat) bool { return s.Name.Is(name) })
}

// claim reports whether the seat's player goes by name. A nameless seat takes it.
func (s *seat) claim(name proto.Name) bool {
	if s.Name == "" {
		s.Name = name
	}
	return s.Name.Is(name)
}
