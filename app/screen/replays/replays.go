// Package replays is the screen that lists the player's saved games.
package replays

import (
	"context"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/viewer"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine/replay"
)

var keyWatch = ui.Described(ui.KeyEnter, "watch")

// Screen is the list. The zero value is ready.
type Screen struct {
	entries []profile.Entry
	loaded  bool
	cursor  ui.Cursor
}

// Update implements ui.Screen.
func (s *Screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	games := env.Games
	switch msg := msg.(type) {
	case ui.OpenedMsg:
		return ui.Command{Failure: "Cannot read your replays", Run: func(ctx context.Context) (tea.Msg, error) { return games.History(ctx) }}
	case []profile.Entry:
		s.entries, s.loaded = msg, true
	case *replay.Replay:
		return ui.Push{Screen: viewer.New(msg)}
	case ui.KeyMsg:
		switch {
		case key.Matches(msg, keyWatch) && len(s.entries) > 0:
			return viewer.Load(games, s.entries[s.cursor.In(len(s.entries))].ID)
		case key.Matches(msg, ui.KeyBack):
			return ui.Pop{}
		}
		s.cursor.Update(msg, len(s.entries))
	}
	return nil
}

// Keys implements ui.Screen.
func (s *Screen) Keys(*ui.Env) []key.Binding {
	if len(s.entries) == 0 {
		return []key.Binding{ui.KeyBack, ui.KeyHelp}
	}
	return []key.Binding{ui.KeyUp, ui.KeyDown, keyWatch, ui.KeyBack, ui.KeyHelp}
}

// Draw implements ui.Screen.
func (s *Screen) Draw(_ *ui.Env, f *draw.Frame) {
	area := f.Page("Replays", 62, max(len(s.entries)+1, 5))
	if len(s.entries) == 0 {
		if s.loaded {
			f.Centre(area, area.Min.Y+area.Dy()/2, "No games yet. Go drop some blocks!", theme.Quiet)
		}
		return
	}
	f.Table(area, draw.Table{
		Columns: []draw.Column{
			{Title: "played", Width: 13}, {Title: "mode", Width: 9}, {Title: "result", Width: 11, Right: true},
			{Title: "time", Width: 7, Right: true}, {Title: "pps", Width: 6, Right: true}, {Title: " ", Width: 8, Right: true},
		},
		Rows:   len(s.entries),
		Cursor: s.cursor.In(len(s.entries)),
		Row: func(at int) draw.Row {
			e := s.entries[at]
			var mark draw.Span
			if e.Best {
				mark = draw.Span{Text: "★ best", Style: theme.Bright}
			} else if e.Won && !e.Finished {
				mark = draw.Span{Text: "won", Style: theme.Success}
			}
			return draw.Row{
				{Text: ui.Date(e.Played)}, {Text: e.Mode.String()}, {Text: ui.Headline(e.Result()), Style: theme.Strong},
				{Text: ui.Clock(e.Length), Style: theme.Quiet}, {Text: ui.Pace(e.Stats.Pieces, e.Length), Style: theme.Quiet}, mark,
			}
		},
	})
}
