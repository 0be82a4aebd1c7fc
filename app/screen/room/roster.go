package room

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// slowRoundTrip is the round trip, in milliseconds, from which plain ssh feels late.
const slowRoundTrip = 80

// roster is the table of a room's players. Its cursor is a name, because seats move.
type roster struct{ cursor proto.Name }

// index starts on the player's own seat.
func (r roster) index(lobby *client.View) int {
	name := cmp.Or(r.cursor, lobby.Name)
	return max(slices.IndexFunc(lobby.Room.Seats, func(seat proto.Seat) bool { return seat.Name == name }), 0)
}

func (r roster) chosen(lobby *client.View) (proto.Seat, bool) {
	if len(lobby.Room.Seats) == 0 {
		return proto.Seat{}, false
	}
	return lobby.Room.Seats[r.index(lobby)], true
}

func (r *roster) move(by int, lobby *client.View) {
	if seats := lobby.Room.Seats; len(seats) > 0 {
		r.cursor = seats[ui.Cycle(r.index(lobby), by, len(seats))].Name
	}
}

// rosterColumn is shown only if some seat has a value for it.
type rosterColumn struct {
	draw.Column
	cell func(*proto.Room, *proto.Seat) draw.Span
}

func (c *rosterColumn) hasValue(room *proto.Room) bool {
	for i := range room.Seats {
		if c.cell(room, &room.Seats[i]).Text != "" {
			return true
		}
	}
	return false
}

// rosterColumns come after the name and the state. The last are dropped first for want of room.
var rosterColumns = []rosterColumn{
	{draw.Column{Title: "team", Width: 4, Right: true}, func(_ *proto.Room, s *proto.Seat) draw.Span {
		return number(s.Team, "", theme.Team(s.Team))
	}},
	{draw.Column{Title: "score", Width: 5, Right: true}, func(r *proto.Room, s *proto.Seat) draw.Span {
		if r.FirstTo == 0 {
			return draw.Span{}
		}
		return draw.Span{Text: strconv.Itoa(s.Score) + "/" + strconv.Itoa(r.FirstTo), Style: theme.Strong}
	}},
	{draw.Column{Title: "wins", Width: 4, Right: true}, func(r *proto.Room, s *proto.Seat) draw.Span {
		if r.FirstTo > 0 {
			return draw.Span{}
		}
		return number(s.Wins, "", theme.Strong)
	}},
	{draw.Column{Title: "spared", Width: 6, Right: true}, func(_ *proto.Room, s *proto.Seat) draw.Span {
		return number(s.Handicap, "%", theme.Plain)
	}},
	{draw.Column{Title: "rating", Width: 6, Right: true}, func(_ *proto.Room, s *proto.Seat) draw.Span {
		if s.Provisional {
			return number(s.Rating, "?", theme.Quiet)
		}
		return number(s.Rating, "", theme.Plain)
	}},
	{draw.Column{Title: "ping", Width: 5, Right: true}, func(_ *proto.Room, s *proto.Seat) draw.Span {
		if s.RoundTrip >= slowRoundTrip {
			return number(s.RoundTrip, "ms", theme.Bright)
		}
		return number(s.RoundTrip, "ms", theme.Quiet)
	}},
}

func (r roster) draw(f *draw.Frame, area draw.Rect, lobby *client.View) {
	room := &lobby.Room
	names := 8
	for i := range room.Seats {
		names = max(names, draw.Width(seatName(&room.Seats[i])))
	}
	columns := append(make([]draw.Column, 0, len(draw.Row{})), draw.Column{Title: " ", Width: names}, draw.Column{Title: " ", Width: stateWidth(lobby)})
	shown, free := make([]*rosterColumn, 0, len(rosterColumns)), area.Dx()-2-names-1-columns[1].Width
	for i := range rosterColumns {
		c := &rosterColumns[i]
		if c.Width < free && c.hasValue(room) {
			shown, columns, free = append(shown, c), append(columns, c.Column), free-c.Width-1
		}
	}
	columns[1].Width += max(free-1, 0) // puts the figures at the right edge
	draw.Table{Columns: columns, Rows: len(room.Seats), Cursor: r.index(lobby), Row: func(at int) draw.Row {
		seat := &room.Seats[at]
		row := draw.Row{{Text: seatName(seat)}, state(lobby, seat)}
		switch {
		case seat.Name == lobby.Name:
			row[0].Style = theme.Bright
		case isAbsent(seat):
			row[0].Style = theme.Quiet
		case seat.Team > 0:
			row[0].Style = theme.Team(seat.Team)
		}
		for i, c := range shown {
			row[2+i] = c.cell(room, seat)
		}
		return row
	}}.Draw(f, area)
}

func stateWidth(lobby *client.View) (width int) {
	for i := range lobby.Room.Seats {
		width = max(width, len(state(lobby, &lobby.Room.Seats[i]).Text))
	}
	return width
}

// state is the one word about a seat that matters most just now.
func state(lobby *client.View, seat *proto.Seat) draw.Span {
	room := &lobby.Room
	switch {
	case seat.Status == proto.Gone && (seat.Kind != proto.Classic2011 || !room.Playing):
		return draw.Span{Text: "gone", Style: theme.Quiet}
	case seat.BotLevel > 0:
		return draw.Span{Text: "level " + strconv.Itoa(seat.BotLevel), Style: theme.Quiet}
	case seat.Status == proto.Playing:
		return draw.Span{Text: "playing", Style: theme.Quiet}
	case seat.Presence == proto.Away:
		return draw.Span{Text: "away", Style: theme.Quiet}
	case seat.Presence == proto.Ready && seat.Kind == proto.Person:
		return draw.Span{Text: "ready", Style: theme.Success}
	case seat.Name == room.Master && room.Kind == proto.CustomRoom:
		return draw.Span{Text: "master", Style: theme.Bright}
	case seat.Kind != proto.Person:
		return draw.Span{Text: proto.Clean(string(seat.Kind)), Style: theme.Quiet}
	}
	return draw.Span{}
}

// number is empty for zero.
func number(n int, unit string, style canvas.Style) draw.Span {
	if n == 0 {
		return draw.Span{}
	}
	return draw.Span{Text: strconv.Itoa(n) + unit, Style: style}
}

func isAbsent(seat *proto.Seat) bool { return seat.Status == proto.Gone || seat.Presence == proto.Away }

func seatName(seat *proto.Seat) string { return ui.ShownName(seat.Name, seat.Kind == proto.Bot) }
