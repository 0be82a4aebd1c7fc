package room

import (
	"regexp"

	"github.com/lolgrid/lolgrid/app/draw"
)

const (
	maxRoomWidth    = 144
	minPlayersWidth = 44
	maxPlayersWidth = 72
	minChatWidth    = 24

	minPanelRows, usualPanelRows, maxPanelRows = 5, 9, 12
	minSummaryRows, maxSummaryRows             = 8, 25

	tableExtraRows = 3  // the frame and the heading
	bottomRows     = 2  // the actions and the input
	minRowsForTop  = 14 // with fewer, the invitation is left out
)

var shellWord = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]*$`)

// layout is where the parts of a room go, from the top down. A part that does not fit is empty.
type layout struct {
	gallery             draw.Gallery // has no pages between games
	onlyLive            bool         // it leaves out the players who are out
	feed                draw.Rect
	invitation, summary draw.Rect // only between games
	players, chat       draw.Rect
	actions, input      draw.Rect
}

func (s *Screen) arrange(window draw.Rect) (l layout) {
	body, tableRows := draw.Body(window), len(s.lobby.Room.Seats)+tableExtraRows
	wide := body.Dx() >= minPlayersWidth+minChatWidth
	free, panelRows := body.Dy()-bottomRows, min(max(tableRows, usualPanelRows), maxPanelRows)
	var feedRows, invitationRows, summaryRows int
	if s.watching() {
		l.gallery, l.onlyLive = s.boards.Gallery(draw.At(0, 0, body.Dx(), free-minPanelRows-1))
		feedRows = min(l.gallery.Pages(), 1)
	} else if body.Dy() >= minRowsForTop {
		invitationRows = len(s.invitation())
	}
	free -= l.gallery.Height() + feedRows + invitationRows
	if wide && !s.watching() && free >= minSummaryRows+minPanelRows {
		summaryRows = min(max(free-min(panelRows, (free-1)/2), minSummaryRows), maxSummaryRows)
	}
	if free -= summaryRows; free < panelRows || !wide {
		panelRows = free
	}

	area := draw.Centred(body, maxRoomWidth, body.Dy()-(free-panelRows))
	if s.chat.tall {
		summaryRows, panelRows = 0, summaryRows+panelRows
	}
	take := func(rows, margin int) draw.Rect {
		area.Min.Y += rows
		return draw.At(area.Min.X+margin, area.Min.Y-rows, area.Dx()-2*margin, rows)
	}
	l.gallery.Area = take(l.gallery.Height(), -area.Min.X)
	l.feed, l.invitation, l.summary = take(feedRows, 0), take(invitationRows, 1), take(summaryRows, 0)
	l.players = take(panelRows, 0)
	l.actions, l.input = take(1, 1), take(1, 1)

	l.chat = l.players
	if wide {
		l.players.Max.X = area.Min.X + min(max(area.Dx()*3/5, minPlayersWidth), maxPlayersWidth)
		l.chat.Min.X = l.players.Max.X
	} else {
		l.players.Max.Y = l.players.Min.Y + min(tableRows, panelRows/2)
		l.chat.Min.Y = l.players.Max.Y
	}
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
