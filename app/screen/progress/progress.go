// Package progress is the screen that charts the player's games of each mode over time.
package progress

import (
	"context"
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
)

// recentGames is how many games the average is of.
const recentGames = 10

var (
	// Key opens this screen from a game of the mode.
	Key = ui.Bind("p", "progress", "p")

	keyPrevious = ui.Bind("←→", "mode", "left", "h", "shift+tab")
	keyNext     = ui.Bind("", "", "right", "l", "tab")
	keyFigure   = ui.Described(ui.KeyUp, "figure")
)

// loadedMsg is the games of a mode, oldest first.
type loadedMsg struct {
	mode  engine.Mode
	games []profile.ProgressPoint
}

// Screen has a tab for each mode.
type Screen struct {
	modes  []engine.Mode
	tab    int
	figure ui.Cursor
	games  map[engine.Mode][]profile.ProgressPoint // a mode is missing until it has loaded
}

// New opens on the tab of a mode.
func New(mode engine.Mode) *Screen {
	modes := append(slices.Concat(ui.GroupModes(ui.SoloModes())...), ui.RingModes()...)
	return &Screen{modes: modes, tab: max(slices.Index(modes, mode), 0), games: map[engine.Mode][]profile.ProgressPoint{}}
}

// Update implements ui.Screen.
func (s *Screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case ui.OpenedMsg:
		return s.switchTab(env.Games, 0)
	case loadedMsg:
		s.games[msg.mode] = msg.games
	case ui.KeyMsg:
		switch {
		case key.Matches(msg, keyPrevious):
			return s.switchTab(env.Games, -1)
		case key.Matches(msg, keyNext):
			return s.switchTab(env.Games, 1)
		case key.Matches(msg, ui.KeyBack):
			return ui.Pop{}
		}
		s.figure.Update(msg, len(figuresOf(s.modes[s.tab])))
	}
	return nil
}

// switchTab moves by so many tabs, and loads that mode's games.
func (s *Screen) switchTab(saved ui.SavedGames, by int) ui.Request {
	s.tab = ui.Cycle(s.tab, by, len(s.modes))
	mode := s.modes[s.tab]
	if _, loaded := s.games[mode]; loaded {
		return nil
	}
	return ui.Command{Failure: "Cannot read your progress", Run: func(ctx context.Context) (tea.Msg, error) {
		games, err := saved.Progress(ctx, mode)
		return loadedMsg{mode, games}, err
	}}
}

// Keys implements ui.Screen.
func (*Screen) Keys(*ui.Env) []key.Binding {
	return []key.Binding{keyPrevious, keyNext, keyFigure, ui.KeyDown, ui.KeyBack, ui.KeyHelp}
}

// Draw implements ui.Screen.
func (s *Screen) Draw(_ *ui.Env, f *draw.Frame) {
	area := f.Page("Progress", min(f.Window().Dx()-8, 120), min(f.Window().Dy()-6, 34))
	titles := make([]string, len(s.modes))
	for at, mode := range s.modes {
		titles[at] = mode.Info().Title
	}
	ui.DrawTabs(f, area, titles, s.tab)
	mode := s.modes[s.tab]
	games, loaded := s.games[mode]
	if len(games) == 0 {
		if loaded {
			f.Centre(area, area.Min.Y+area.Dy()/2, "No finished game of this mode yet.", theme.Quiet)
		}
		return
	}
	figures := figuresOf(mode)
	chosen := s.figure.In(len(figures))
	table := draw.At(area.Min.X, area.Min.Y+2, area.Dx(), min(len(figures)+1, area.Dy()-2))
	draw.Table{
		Columns: []draw.Column{
			{Title: ui.Count(len(games), "game"), Width: 16}, {Title: "best", Width: 10, Right: true},
			{Title: "latest", Width: 10, Right: true}, {Title: "average of " + ui.Count(min(len(games), recentGames), "game"), Width: 22, Right: true},
		},
		Rows: len(figures), Cursor: chosen,
		Row: func(at int) draw.Row { return figures[at].row(games) },
	}.Draw(f, table)
	area.Min.Y = table.Max.Y + 1
	figures[chosen].chart(games).Draw(f, area)
}
