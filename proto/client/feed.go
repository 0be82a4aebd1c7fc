package client

import (
	"slices"

	"github.com/lolgrid/lolgrid/proto"
)

// gameFeed collects the messages about the room's game. A lobby below level 2 sends
// no Deal and no places, so the feed works them out from what that lobby does send.
type gameFeed struct {
	messages []proto.Message

	seats  []proto.DealtSeat // of the Deal that was worked out
	placed map[proto.Name]bool
}

func (f *gameFeed) add(message proto.Message) { f.messages = append(f.messages, message) }

func (f *gameFeed) take() []proto.Message {
	messages := f.messages
	f.messages = nil
	return messages
}

func (f *gameFeed) newGame() { f.seats, f.placed = nil, map[proto.Name]bool{} }

// dealFromRoster adds and returns the Deal of a game in which this client plays.
func (f *gameFeed) dealFromRoster(roster proto.Roster, view *View) proto.Deal {
	f.newGame()
	for _, player := range roster {
		seat, _ := view.Seat(player.Name)
		f.seats = append(f.seats, proto.DealtSeat{Name: player.Name, Kind: seat.Kind})
	}
	deal := proto.Deal{Seats: f.seats}
	f.add(deal)
	return deal
}

// addFromRoom adds what a description of the room tells of its game. The first
// description of a running game gives a watcher its Deal.
func (f *gameFeed) addFromRoom(room proto.Room, first bool, own proto.Name) {
	plays := slices.ContainsFunc(room.Seats, func(seat proto.Seat) bool { return seat.Name == own && seat.Status == proto.Playing })
	if first {
		f.newGame()
	}
	if first && room.Playing && !plays {
		for _, seat := range room.Seats {
			if seat.Status != proto.Waiting || seat.Place > 0 {
				f.seats = append(f.seats, proto.DealtSeat{Name: seat.Name, Kind: seat.Kind})
			}
		}
		f.add(proto.Deal{Seats: f.seats})
	}
	for _, seat := range room.Seats {
		at := slices.IndexFunc(f.seats, func(dealt proto.DealtSeat) bool { return dealt.Name == seat.Name })
		if at >= 0 && seat.Place > 0 && !f.placed[seat.Name] {
			f.placed[seat.Name] = true
			f.add(proto.Placed{Seat: at, Place: seat.Place, Won: seat.Place == 1})
		}
	}
}
