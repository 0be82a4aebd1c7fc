package room

import (
	"regexp"

	"github.com/lolgrid/lolgrid/app/draw"
)

const (
	minPlayersWidth = 44
	maxPlayersWidth = 62
	minChatWidth    = 24
	minPanelRows    = 5
	minSummaryRows  = 6
	maxRoomWidth    = 112
	emptyRoomRows   = 21 // each seat adds a row to the table, and one to the podium
	watchingRows    = 14 // of the panels below the boards, at most
	minRowsForTop   = 14 // with fewer, the lines above the panels are left out
)

var shellWord = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

// layout is where the parts of a room go. A part that does not fit is empty.
type layout struct {
	gallery                draw.Gallery // has no pages between games
	logo, invitation       draw.Rect
	players, summary, chat draw.Rect // with their frames
	actions, input         draw.Rect
}

func (s *Screen) arrange(window draw.Rect) (l layout) {
	seats, area := len(s.lobby.Room.Seats), draw.Body(window)
	if _, smallest := draw.Half.Well(); s.watching() && area.Dy() >= smallest+minPanelRows+2 {
		boards := draw.At(0, area.Min.Y, area.Dx(), max(area.Dy()-minPanelRows-4, smallest))
		l.gallery = draw.NewGallery(boards, len(s.session.Field().Players))
		area.Min.Y = l.gallery.Bottom(0)
		area.Max.Y = min(area.Max.Y, area.Min.Y+max(watchingRows, seats+5))
		area = draw.Centred(area, maxRoomWidth, area.Dy())
	} else {
		l.logo, area = belowLogo(area, emptyRoomRows+2*max(seats, 2))
		if area.Dy() >= minRowsForTop {
			l.invitation = draw.At(area.Min.X+1, area.Min.Y, area.Dx()-2, len(s.invitation()))
			area.Min.Y += l.invitation.Dy()
		}
	}
	l.actions = draw.At(area.Min.X+1, area.Max.Y-2, area.Dx()-2, 1)
	l.input = draw.At(area.Min.X+1, area.Max.Y-1, area.Dx()-2, 1)

	panels, tableRows := draw.At(area.Min.X, area.Min.Y, area.Dx(), area.Dy()-2), seats+3
	l.players, l.chat = panels, panels
	if panels.Dx() < minPlayersWidth+minChatWidth {
		l.players.Max.Y = panels.Min.Y + min(tableRows, panels.Dy()/2)
		l.chat.Min.Y = l.players.Max.Y
		return l
	}
	l.players.Max.X = panels.Min.X + min(max(panels.Dx()*3/5, minPlayersWidth), maxPlayersWidth)
	l.chat.Min.X = l.players.Max.X
	if !s.watching() && panels.Dy() >= tableRows+minSummaryRows {
		l.summary = l.players
		l.players.Max.Y = panels.Min.Y + tableRows
		l.summary.Min.Y = l.players.Max.Y
	}
	return l
}

// belowLogo centres a room of so many rows, with the logo above it if that fits too.
func belowLogo(area draw.Rect, rows int) (logo, room draw.Rect) {
	for scale := draw.Double; scale >= draw.Full; scale-- {
		if width, height := draw.LogoSize(scale); width <= area.Dx() && height+2+rows <= area.Dy() {
			room = draw.Centred(area, maxRoomWidth, height+2+rows)
			logo = draw.At(room.Min.X, room.Min.Y, room.Dx(), height)
			room.Min.Y += height + 2
			return logo, room
		}
	}
	return draw.Rect{}, draw.Centred(area, maxRoomWidth, rows)
}

// invitation is the commands to send to friends. They get pasted into a shell, and
// another lobby may call a room anything, so the name is checked.
func (s *Screen) invitation() []string {
	if s.session.Invite == nil || !shellWord.MatchString(s.lobby.Room.Name) {
		return nil
	}
	return s.session.Invite(s.lobby.Room.Name)
}
