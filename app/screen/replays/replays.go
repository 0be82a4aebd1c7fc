// Package replays is the screen that lists the player's saved games.
package replays

import (
	"context"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/progress"
	"github.com/lolgrid/lolgrid/app/screen/review"
	"github.com/lolgrid/lolgrid/app/screen/viewer"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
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
	case ui.KeyMsg:
		switch {
		case key.Matches(msg, review.Key) && len(s.entries) > 0:
			return ui.OpenReplay(games, s.chosen().ID, review.New)
		case key.Matches(msg, progress.Key) && len(s.entries) > 0:
			return ui.Push{Screen: progress.New(s.chosen().Mode)}
		case key.Matches(msg, keyWatch) && len(s.entries) > 0:
			return ui.OpenReplay(games, s.chosen().ID, viewer.New)
		case key.Matches(msg, ui.KeyBack):
			return ui.Pop{}
		}
		s.cursor.Update(msg, len(s.entries))
	}
	return nil
}

func (s *Screen) chosen() *profile.Entry { return &s.entries[s.cursor.In(len(s.entries))] }

// Keys implements ui.Screen.
func (s *Screen) Keys(*ui.Env) []key.Binding {
	if len(s.entries) == 0 {
		return []key.Binding{ui.KeyBack, ui.KeyHelp}
	}
	return []key.Binding{ui.KeyUp, ui.KeyDown, keyWatch, review.Key, progress.Key, ui.KeyBack, ui.KeyHelp}
}

// Draw implements ui.Screen.
func (s *Screen) Draw(env *ui.Env, f *draw.Frame) {
	commandRows := 0
	if env.Host != nil && env.Host.Account != nil {
		commandRows = 2
	}
	area := f.Page("Replays", min(f.Window().Dx()-6, 104), max(len(s.entries)+1+commandRows, 5))
	if len(s.entries) == 0 {
		if s.loaded {
			f.Centre(area, area.Min.Y+area.Dy()/2, "No games yet. Go drop some blocks!", theme.Quiet)
		}
		return
	}
	if commandRows > 0 {
		f.Centre(area, area.Max.Y-1, draw.Fit("ssh HOST replay "+proto.Clean(s.chosen().ID)+" > FILE", area.Dx()), theme.Quiet)
		area.Max.Y -= commandRows
	}
	draw.Table{
		Columns: []draw.Column{
			{Title: "played", Width: 12}, {Title: "mode", Width: 10}, {Title: "result", Width: 10, Right: true},
			{Title: " ", Width: 6}, {Title: "time", Width: 5, Right: true}, {Title: "pps", Width: 5, Right: true},
			{Title: " against", Width: area.Dx()},
		},
		Rows:   len(s.entries),
		Cursor: s.cursor.In(len(s.entries)),
		Row:    func(at int) draw.Row { return row(&s.entries[at]) },
	}.Draw(f, area)
}

func row(e *profile.Entry) draw.Row {
	result := ui.Headline(e.Result())
	if e.Place > 0 {
		result = ui.PlaceOf(e.Place, e.Players)
	}
	var mark draw.Span
	if e.Best {
		mark = draw.Span{Text: "★ best", Style: theme.Bright}
	} else if e.Won && !e.Finished {
		mark = draw.Span{Text: "won", Style: theme.Success}
	}
	return draw.Row{
		{Text: ui.Date(e.Played)}, {Text: ui.ModeTitle(e.Mode)}, {Text: result, Style: theme.Strong}, mark,
		{Text: ui.Clock(e.Length), Style: theme.Quiet}, {Text: ui.Pace(e.Stats.Pieces, e.Length), Style: theme.Quiet},
		{Text: " " + proto.Clean(e.Opponents)},
	}
}
