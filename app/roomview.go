package app

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	playersWidth = 44
	minChatWidth = 24
	minPanelRows = 5
	maxRoomWidth = 120
	maxRoomRows  = 36
)

var shellWord = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

func (s *roomScreen) draw(f *draw.Frame) {
	room := s.view.Room
	about := string(room.Rules) + " rules"
	if room.Watchers > 0 {
		about += fmt.Sprintf(" · %d watching", room.Watchers)
	}
	if end := f.Header(roomTitle(room)); end+draw.Width(about)+2 < f.Window().Dx() {
		f.Right(f.Window().Dx()-1, 0, about, theme.Quiet)
	}

	area := f.Body()
	if _, smallest := draw.Half.Well(); room.Playing && area.Dy() >= smallest+minPanelRows+2 {
		area.Min.Y = s.drawBoards(f, draw.At(0, area.Min.Y, area.Dx(), max(area.Dy()-minPanelRows-4, smallest)))
		area = draw.Centred(area, maxRoomWidth, area.Dy())
	} else {
		area = draw.Centred(area, maxRoomWidth, maxRoomRows)
		area.Min.Y = s.drawInvite(f, area)
	}

	panels := draw.At(area.Min.X, area.Min.Y, area.Dx(), area.Dy()-2)
	players, chat := panels, panels
	if panels.Dx() >= playersWidth+minChatWidth {
		players.Max.X = panels.Min.X + playersWidth
		chat.Min.X = players.Max.X
	} else {
		players.Max.Y = panels.Min.Y + min(len(room.Seats)+3, panels.Dy()/2)
		chat.Min.Y = players.Max.Y
	}
	s.drawPlayers(f, f.Box(players, theme.Border, count(s.view.Present(), "player"), theme.Title))
	s.chat.draw(f, f.Box(chat, theme.Border, "chat", theme.Title), s.view)
	s.drawActions(f, draw.At(area.Min.X+1, area.Max.Y-2, area.Dx()-2, 1))
	s.field.draw(f, draw.At(area.Min.X+1, area.Max.Y-1, area.Dx()-2, 1))
}

// drawInvite returns the row below the lines to send to friends.
func (s *roomScreen) drawInvite(f *draw.Frame, area draw.Rect) int {
	y, label := area.Min.Y, "Invite: "
	// The line is for pasting into a shell, and another lobby may call a room anything.
	if s.session.lobby.Invite == nil || area.Dy() < 14 || !shellWord.MatchString(s.view.Room.Name) {
		return y
	}
	for _, line := range s.session.lobby.Invite(s.view.Room.Name) {
		f.Text(f.Text(area.Min.X+1, y, label, theme.Quiet), y, line, theme.Strong)
		y, label = y+1, "    or: "
	}
	return y
}

func (s *roomScreen) drawPlayers(f *draw.Frame, area draw.Rect) {
	seats := s.view.Room.Seats
	f.Table(area, draw.Table{
		Columns: []draw.Column{
			{Width: 16}, {Width: 7}, {Title: "place", Width: 5, Right: true},
			{Title: "KOs", Width: 3, Right: true}, {Title: "wins", Width: 4, Right: true},
		},
		Rows:   len(seats),
		Cursor: s.seat.in(len(seats)),
		Row: func(at int) draw.Row {
			seat := seats[at]
			name := draw.Span{Text: playerName(s.view, seat.Name)}
			if seat.Status == proto.Gone {
				name.Style = theme.Quiet
			}
			return draw.Row{name, s.role(seat), placeOf(seat), tally(seat.KOs), tally(seat.Wins)}
		},
	})
}

func (s *roomScreen) role(seat proto.Seat) draw.Span {
	switch {
	case seat.Name == s.view.Room.Master:
		return draw.Span{Text: "master", Style: theme.Bright}
	case seat.Name == s.view.Name:
		return draw.Span{Text: "you", Style: theme.Bright}
	case seat.Status == proto.Playing, seat.Status == proto.Gone && (seat.Kind != proto.Classic2011 || !s.view.Room.Playing):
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
		return draw.Span{Text: ordinal(1), Style: theme.Success}
	}
	return draw.Span{Text: ordinal(seat.Place)}
}

func tally(n int) draw.Span {
	if n == 0 {
		return draw.Span{Text: "·", Style: theme.Quiet}
	}
	return draw.Span{Text: strconv.Itoa(n), Style: theme.Strong}
}

// drawBoards shows the players of the running game, those still in first, and
// returns the row below them.
func (s *roomScreen) drawBoards(f *draw.Frame, area draw.Rect) (bottom int) {
	seats := make([]*proto.Seat, 0, proto.MaxSeats)
	for at := range s.view.Room.Seats {
		if seat := &s.view.Room.Seats[at]; seat.Status != proto.Waiting || seat.Place > 0 {
			seats = append(seats, seat)
		}
	}
	slices.SortStableFunc(seats, func(a, b *proto.Seat) int { return cmp.Compare(a.Place, b.Place) })
	bottom, s.pages = f.Gallery(area, len(seats), s.page, func(at int) draw.Rival {
		seat := *seats[at]
		return draw.Rival{Name: playerName(s.view, seat.Name), Board: player.BoardOf(s.view.Boards[seat.Name]), Out: seat.Place > 1, Note: placeOf(seat)}
	})
	if s.pages > 1 {
		f.Centre(area, 0, fmt.Sprintf("page %d of %d", s.page%s.pages+1, s.pages), theme.Quiet)
	}
	return bottom
}

func (s *roomScreen) drawActions(f *draw.Frame, line draw.Rect) {
	actions := s.actions()
	chosen, spare := s.chosen(actions), line.Dx()+1
	for _, a := range actions[:chosen+1] {
		spare -= draw.Width(a.label) + 3
	}
	x := line.Min.X + min(spare, 0) // scrolled as far as it takes to show the chosen one
	for at, a := range actions {
		style := theme.Plain
		if at == chosen && s.field.empty() {
			style = theme.Chosen
		}
		x = f.Text(x, line.Min.Y, " "+a.label+" ", style) + 1
	}
	if status := s.status(); x+draw.Width(status) < line.Max.X {
		f.Right(line.Max.X, line.Min.Y, status, theme.Quiet)
	}
}

func (s *roomScreen) status() string {
	switch room := s.view.Room; {
	case room.Playing:
		return "a game is on"
	case s.view.IsMaster() && s.view.Waiting() == 1:
		return "nobody else is here yet"
	case s.view.IsMaster() || room.Master == "":
		return ""
	default:
		return "waiting for " + playerName(s.view, room.Master) + " to start"
	}
}
