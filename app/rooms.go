package app

import (
	"errors"
	"fmt"
	"strconv"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// roomsScreen lists the lobby's public rooms.
type roomsScreen struct {
	m      *Model
	view   *client.View
	cursor cursor
}

func (s *roomsScreen) keys() []binding {
	visit := func(errand proto.Intent, room string) func() {
		return func() { s.m.step(player.JoinRoom{Intent: errand, Room: room}) }
	}
	keys := []binding{bind("enter", "enter", "open main", visit(proto.Play, proto.MainRoom))}
	if rooms := s.view.Rooms; len(rooms) > 0 {
		name := rooms[s.cursor.in(len(rooms))].Name
		keys = append(s.cursor.keys(len(rooms)),
			bind("enter", "enter", "join", visit(proto.Play, name)), bind("w", "w", "watch", visit(proto.Watch, name)))
	}
	keys = append(keys, bind("n", "n", "name or code", s.askRoom), bind("p", "p", "private", visit(proto.CreatePrivate, "")))
	return s.m.exits(keys, "menu", s.m.leave)
}

func (s *roomsScreen) askRoom() {
	s.m.ask("Room", "Name a room to join or open it, or type a private room's code.", "", func(name string) error {
		if name == "" {
			return errors.New("type a name or a code")
		}
		s.m.pop()
		s.m.step(player.JoinRoom{Intent: proto.Play, Room: name})
		return nil
	})
}

func (s *roomsScreen) draw(f *draw.Frame) {
	rooms := s.view.Rooms
	area := f.Page("Rooms", 62, max(len(rooms)+1, 8))
	if len(rooms) == 0 {
		f.Centre(area, area.Min.Y+area.Dy()/2-1, "No room is open. Be the first!", theme.Quiet)
		return
	}
	f.Table(area, draw.Table{
		Columns: []draw.Column{
			{Title: "room", Width: 20}, {Title: "players", Width: 8, Right: true}, {Title: "watching", Width: 9, Right: true},
			{Title: "rules", Width: 9, Right: true}, {Title: "now", Width: 9, Right: true},
		},
		Rows:   len(rooms),
		Cursor: s.cursor.in(len(rooms)),
		Row: func(at int) draw.Row {
			room, state := rooms[at], draw.Span{Text: "waiting", Style: theme.Success}
			if room.Players >= proto.MaxSeats {
				state = draw.Span{Text: "full", Style: theme.Alarm}
			} else if room.Playing {
				state = draw.Span{Text: "playing", Style: theme.Quiet}
			}
			return draw.Row{
				{Text: proto.Clean(room.Name)}, {Text: fmt.Sprintf("%d/%d", room.Players, proto.MaxSeats)},
				{Text: strconv.Itoa(room.Watchers), Style: theme.Quiet}, {Text: string(room.Rules), Style: theme.Quiet}, state,
			}
		},
	})
}
