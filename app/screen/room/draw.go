package room

import (
	"fmt"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
)

// Draw implements ui.Screen.
func (s *Screen) Draw(env *ui.Env, f *draw.Frame) {
	if s.watching() && s.following {
		s.drawFollowed(f)
		return
	}
	l := s.arrange(f.Window())
	s.drawHeader(f, l.gallery.Pages())
	if l.gallery.Pages() > 0 {
		l.gallery.Draw(f, l.gallery.PageOf(s.followedSeat()), func(seat int) draw.Rival { return s.boards.Rival(f, seat) })
	}
	draw.Logo(f, l.logo)
	s.drawInvitation(f, l.invitation)
	s.roster.draw(f, f.Box(l.players, theme.Border, ui.Count(s.lobby.Present(), "player"), theme.Title), s.lobby)
	s.chat.draw(f, f.Box(l.chat, theme.Border, "chat", theme.Title), s.lobby)
	end := s.drawActions(f, l.actions, s.actions(env))
	if !l.summary.Empty() {
		drawSummary(f, l.summary, s.lobby, s.session.Field())
	} else if status := status(s.lobby); end+draw.Width(status.Text) < l.actions.Max.X {
		f.Right(l.actions.Max.X, l.actions.Min.Y, status.Text, status.Style)
	} else {
		f.Label(l.players, l.players.Max.Y-1, status.Text, status.Style)
	}
	s.input.Draw(f, l.input)
}

// drawFollowed gives one board the whole window. Chat is typed over its last row.
func (s *Screen) drawFollowed(f *draw.Frame) {
	s.drawHeader(f, 0)
	body := f.Body()
	s.boards.Follow(f, body, s.followedSeat())
	if !s.input.Empty() {
		line := draw.At(0, body.Max.Y-1, body.Dx(), 1)
		f.Clear(line)
		s.input.Draw(f, line)
	}
}

// drawHeader says how the room plays, or for a moment who was knocked out.
func (s *Screen) drawHeader(f *draw.Frame, pages int) {
	note := draw.Span{Text: settings(&s.lobby.Room), Style: theme.Quiet}
	if pages > 1 {
		note.Text = fmt.Sprintf("%d boards, ↑↓ for more · %s", len(s.session.Field().Players), note.Text)
	}
	if knockOut, ok := s.boards.RecentKnockOut(f); ok && s.watching() {
		note = knockOut
	}
	end := f.Header(ui.RoomTitle(s.lobby.Room))
	f.Right(f.Window().Dx()-1, 0, draw.Fit(note.Text, f.Window().Dx()-end-3), note.Style)
}

func (s *Screen) drawInvitation(f *draw.Frame, area draw.Rect) {
	if area.Empty() {
		return
	}
	y, label := area.Min.Y, "Invite: "
	for _, line := range s.invitation() {
		f.Text(f.Text(area.Min.X, y, label, theme.Quiet), y, line, theme.Strong)
		y, label = y+1, "    or: "
	}
}

// drawActions returns where the buttons end.
func (s *Screen) drawActions(f *draw.Frame, line draw.Rect, actions []action) int {
	labels, chosen := make([]string, len(actions)), -1
	for at, a := range actions {
		labels[at] = a.label
	}
	if s.input.Empty() {
		chosen = s.bar.index(actions)
	}
	return f.Buttons(line, labels, chosen, theme.Plain)
}
