package room

import (
	"regexp"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	playersWidth  = 44
	minChatWidth  = 24
	minPanelRows  = 5
	maxRoomWidth  = 120
	maxRoomRows   = 36
	minRowsForTop = 14 // with fewer, the lines above the panels are left out
)

var shellWord = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

// layout is where the parts of a room go.
type layout struct {
	gallery        draw.Gallery // has no pages between games
	top            draw.Rect    // for the invitation, and why the game is unrated
	players, chat  draw.Rect    // with their frames
	actions, field draw.Rect
}

func (s *Screen) arrange(window draw.Rect) (l layout) {
	room, area := &s.lobby.Room, draw.Body(window)
	if _, smallest := draw.Half.Well(); room.Playing && area.Dy() >= smallest+minPanelRows+2 {
		l.gallery = draw.NewGallery(draw.At(0, area.Min.Y, area.Dx(), max(area.Dy()-minPanelRows-4, smallest)), len(s.seatsInGame()))
		area.Min.Y = l.gallery.Bottom(s.page)
		area = draw.Centred(area, maxRoomWidth, area.Dy())
	} else {
		area = draw.Centred(area, maxRoomWidth, maxRoomRows)
		if area.Dy() >= minRowsForTop {
			l.top = draw.At(area.Min.X+1, area.Min.Y, area.Dx()-2, len(s.invitation())+min(len(room.Unrated), 1))
			area.Min.Y += l.top.Dy()
		}
	}

	panels := draw.At(area.Min.X, area.Min.Y, area.Dx(), area.Dy()-2)
	l.players, l.chat = panels, panels
	if panels.Dx() >= playersWidth+minChatWidth {
		l.players.Max.X = panels.Min.X + playersWidth
		l.chat.Min.X = l.players.Max.X
	} else {
		l.players.Max.Y = panels.Min.Y + min(len(room.Seats)+3, panels.Dy()/2)
		l.chat.Min.Y = l.players.Max.Y
	}
	l.actions = draw.At(area.Min.X+1, area.Max.Y-2, area.Dx()-2, 1)
	l.field = draw.At(area.Min.X+1, area.Max.Y-1, area.Dx()-2, 1)
	return l
}

// invitation is the commands to send to friends. They get pasted into a shell, and
// another lobby may call a room anything, so the name is checked.
func (s *Screen) invitation() []string {
	if s.session.Invite == nil || !shellWord.MatchString(s.lobby.Room.Name) {
		return nil
	}
	return s.session.Invite(s.lobby.Room.Name)
}

// seatsInGame lists the players of the running game.
func (s *Screen) seatsInGame() []*proto.Seat {
	seats := make([]*proto.Seat, 0, proto.MaxSeats)
	for at := range s.lobby.Room.Seats {
		if seat := &s.lobby.Room.Seats[at]; seat.Status != proto.Waiting || seat.Place > 0 {
			seats = append(seats, seat)
		}
	}
	return seats
}
