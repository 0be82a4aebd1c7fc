package room

import (
	"cmp"
	"slices"

	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
)

// Draw implements ui.Screen.
func (s *Screen) Draw(_ *ui.Env, f *draw.Frame) {
	if s.watching() && s.following {
		s.drawFollowed(f)
		return
	}
	l := s.arrange(f.Window())
	s.drawHeader(f, l.gallery.Pages())
	if l.gallery.Pages() > 0 {
		s.drawBoards(f, &l)
	}
	s.drawInvitation(f, l.invitation)
	s.roster.draw(f, f.Box(l.players, theme.Border, ui.Count(s.lobby.Present(), "player"), theme.Title), s.lobby)
	s.chat.draw(f, f.Box(l.chat, theme.Border, "chat", theme.Title), s.lobby)
	end := s.drawActions(f, l.actions)
	if !l.summary.Empty() {
		s.drawSummary(f, l.summary)
	} else if status := status(s.lobby); end+draw.Width(status.Text) < l.actions.Max.X {
		f.Right(l.actions.Max.X, l.actions.Min.Y, status.Text, status.Style)
	} else {
		f.Label(l.players, l.players.Max.Y-1, status.Text, status.Style)
	}
	s.input.Draw(f, l.input)
}

// drawBoards marks the board that Enter would follow, and shows its page.
func (s *Screen) drawBoards(f *draw.Frame, l *layout) {
	chosen, seats := s.followedSeat(), s.boards.Seats(0, l.onlyLive)
	l.gallery.Draw(f, l.gallery.PageOf(max(slices.Index(seats, chosen), 0)), func(at int) draw.Rival {
		r := s.boards.Rival(f, seats[at])
		if seats[at] == chosen {
			r.Name = "▸ " + r.Name
		}
		return r
	})
	draw.Feed(f, l.feed, s.boards.Feed())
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

// drawHeader says how the room plays, and how a running game stands. Above a followed
// board, which may leave no room for the feed, it says for a moment who was knocked out.
func (s *Screen) drawHeader(f *draw.Frame, pages int) {
	note := draw.Span{Text: settings(&s.lobby.Room), Style: theme.Quiet}
	if s.watching() {
		note.Text = cmp.Or(arena.Score(s.lobby), s.boards.StillIn()) + " · " + note.Text
	}
	if pages > 1 {
		note.Text = "↑↓ for more · " + note.Text
	}
	if knockOut, ok := s.boards.RecentKnockOut(f); ok && s.watching() && s.following {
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
func (s *Screen) drawActions(f *draw.Frame, line draw.Rect) int {
	labels, chosen := make([]string, len(s.bar.actions)), -1
	for at, a := range s.bar.actions {
		labels[at] = a.label
	}
	if s.input.Empty() {
		chosen = s.bar.index()
	}
	return f.Buttons(line, labels, chosen, theme.Plain)
}
