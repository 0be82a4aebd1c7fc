package client

import (
	"slices"

	"github.com/lolgrid/lolgrid/proto"
)

// level1Game works out a game's Deal and places for a lobby that does not send them.
type level1Game struct {
	seats  []proto.DealtSeat
	placed map[proto.Name]bool
}

// dealOf returns the Deal of a game in which this client plays.
func (g *level1Game) dealOf(roster proto.Roster, view *View) proto.Deal {
	*g = level1Game{placed: map[proto.Name]bool{}}
	for _, player := range roster {
		seat, _ := view.Seat(player.Name)
		g.seats = append(g.seats, proto.DealtSeat{Name: player.Name, Kind: seat.Kind})
	}
	return proto.Deal{Seats: g.seats}
}

// messages returns what a description of the room tells of its game. The first
// description of a running game gives a watcher its Deal.
func (g *level1Game) messages(room proto.Room, first bool, own proto.Name) (messages []proto.Message) {
	plays := slices.ContainsFunc(room.Seats, func(seat proto.Seat) bool { return seat.Name == own && seat.Status == proto.Playing })
	if first {
		*g = level1Game{placed: map[proto.Name]bool{}}
	}
	if first && room.Playing && !plays {
		for _, seat := range room.Seats {
			if seat.Status != proto.Waiting || seat.Place > 0 {
				g.seats = append(g.seats, proto.DealtSeat{Name: seat.Name, Kind: seat.Kind})
			}
		}
		messages = append(messages, proto.Deal{Seats: g.seats})
	}
	for _, seat := range room.Seats {
		at := slices.IndexFunc(g.seats, func(dealt proto.DealtSeat) bool { return dealt.Name == seat.Name })
		if at >= 0 && seat.Place > 0 && !g.placed[seat.Name] {
			g.placed[seat.Name] = true
			messages = append(messages, proto.Placed{Seat: at, Place: seat.Place, Won: seat.Place == 1})
		}
	}
	return messages
}
