package room

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

// Draw implements ui.Screen.
func (s *Screen) Draw(env *ui.Env, f *draw.Frame) {
	room, l := s.lobby.Room, s.arrange(f.Window())
	about := rulesName(room.Rules) + " rules"
	if room.Watchers > 0 {
		about += fmt.Sprintf(" · %d watching", room.Watchers)
	}
	if end := f.Header(ui.RoomTitle(room)); end+draw.Width(about)+2 < f.Window().Dx() {
		f.Right(f.Window().Dx()-1, 0, about, theme.Quiet)
	}
	s.drawBoards(f, l.gallery)
	s.drawTop(f, l.top)
	s.drawPlayers(f, f.Box(l.players, theme.Border, ui.Count(s.lobby.Present(), "player"), theme.Title))
	s.chat.draw(f, f.Box(l.chat, theme.Border, "chat", theme.Title), s.lobby)
	s.drawActions(f, l.actions, s.actions(env))
	s.field.Draw(f, l.field)
}

func (s *Screen) drawTop(f *draw.Frame, area draw.Rect) {
	if area.Empty() {
		return
	}
	y, label := area.Min.Y, "Invite: "
	for _, line := range s.invitation() {
		f.Text(f.Text(area.Min.X, y, label, theme.Quiet), y, line, theme.Strong)
		y, label = y+1, "    or: "
	}
	f.Text(area.Min.X, y, draw.Fit(proto.Clean(s.lobby.Room.Unrated), area.Dx()), theme.Quiet)
}

func (s *Screen) drawPlayers(f *draw.Frame, area draw.Rect) {
	seats := s.lobby.Room.Seats
	f.Table(area, draw.Table{
		Columns: []draw.Column{
			{Width: 16}, {Width: 7}, {Title: "place", Width: 5, Right: true},
			{Title: "KOs", Width: 3, Right: true}, {Title: "wins", Width: 4, Right: true},
		},
		Rows:   len(seats),
		Cursor: s.seat.In(len(seats)),
		Row: func(at int) draw.Row {
			seat := seats[at]
			name := draw.Span{Text: ui.PlayerName(s.lobby, seat.Name)}
			if seat.Status == proto.Gone {
				name.Style = theme.Quiet
			}
			return draw.Row{name, s.role(seat), placeOf(seat), tally(seat.KOs), tally(seat.Wins)}
		},
	})
}

func (s *Screen) role(seat proto.Seat) draw.Span {
	switch {
	case seat.Name == s.lobby.Room.Master:
		return draw.Span{Text: "master", Style: theme.Bright}
	case seat.Name == s.lobby.Name:
		return draw.Span{Text: "you", Style: theme.Bright}
	case seat.Status == proto.Playing, seat.Status == proto.Gone && (seat.Kind != proto.Classic2011 || !s.lobby.Room.Playing):
		return draw.Span{Text: string(seat.Status), Style: theme.Quiet}
	case seat.Kind != proto.Person:
		return draw.Span{Text: string(seat.Kind), Style: theme.Quiet}
	}
	return draw.Span{}
}

func placeOf(seat proto.Seat) draw.Span {
	switch seat.Place {
	case 0:
		return draw.Span{}
	case 1:
		return draw.Span{Text: ui.Ordinal(1), Style: theme.Success}
	}
	return draw.Span{Text: ui.Ordinal(seat.Place)}
}

func tally(n int) draw.Span {
	if n == 0 {
		return draw.Span{Text: "·", Style: theme.Quiet}
	}
	return draw.Span{Text: strconv.Itoa(n), Style: theme.Strong}
}

// drawBoards shows the players of the running game, those still in first.
func (s *Screen) drawBoards(f *draw.Frame, gallery draw.Gallery) {
	seats := s.seatsInGame()
	slices.SortStableFunc(seats, func(a, b *proto.Seat) int { return cmp.Compare(a.Place, b.Place) })
	f.Gallery(gallery, s.page, func(at int) draw.Rival {
		seat := *seats[at]
		return draw.Rival{Name: ui.PlayerName(s.lobby, seat.Name), Board: player.BoardOf(s.lobby.Boards[seat.Name]), Out: seat.Place > 1, Note: placeOf(seat)}
	})
	if pages := gallery.Pages(); pages > 1 {
		f.Centre(f.Window(), 0, fmt.Sprintf("page %d of %d", s.page%pages+1, pages), theme.Quiet)
	}
}

func (s *Screen) drawActions(f *draw.Frame, line draw.Rect, actions []action) {
	labels, chosen := make([]string, len(actions)), -1
	for at, a := range actions {
		labels[at] = a.label
	}
	if s.field.Empty() {
		chosen = s.chosen(actions)
	}
	end := f.Buttons(line, labels, chosen, theme.Plain)
	if status := s.status(); end+draw.Width(status) < line.Max.X {
		f.Right(line.Max.X, line.Min.Y, status, theme.Quiet)
	}
}

func (s *Screen) status() string {
	switch room := s.lobby.Room; {
	case room.Playing:
		return "a game is on"
	case s.lobby.IsMaster() && s.lobby.Waiting() == 1:
		return "nobody else is here yet"
	case s.lobby.IsMaster() || room.Master == "":
		return ""
	default:
		return "waiting for " + ui.PlayerName(s.lobby, room.Master) + " to start"
	}
}
