// Package leaders is the screen of a host's leaderboards.
package leaders

import (
	"context"
	"strconv"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/screen/viewer"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

const rowsShown = 50

var (
	keyPrevious = ui.Bind("←→", "board", "left", "h", "shift+tab")
	keyNext     = ui.Bind("", "", "right", "l", "tab")
	keyWatch    = ui.Described(ui.KeyEnter, "watch")
)

// modes have a tab each, and the ratings have the last.
var modes = ui.OfferedModes(func(mode engine.Mode) bool { return mode.Info().Leaderboard })

// row is a line of any leaderboard, as it is shown.
type row struct{ name, figure, played, replayID string }

// loadedMsg is the rows of a tab.
type loadedMsg struct {
	tab  int
	rows []row
}

// Screen shows one leaderboard at a time. The zero value is ready.
type Screen struct {
	tab    int
	rows   []row
	loaded bool
	cursor ui.Cursor
}

// Update implements ui.Screen.
func (s *Screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case ui.OpenedMsg:
		return s.turn(env, 0)
	case loadedMsg:
		if msg.tab == s.tab {
			s.rows, s.loaded = msg.rows, true
		}
	case *replay.Replay:
		return ui.Push{Screen: viewer.New(msg)}
	case ui.KeyMsg:
		switch {
		case key.Matches(msg, keyPrevious):
			return s.turn(env, -1)
		case key.Matches(msg, keyNext):
			return s.turn(env, 1)
		case key.Matches(msg, keyWatch) && s.replayID() != "":
			return viewer.Load(env.Host.Store, s.replayID())
		case key.Matches(msg, ui.KeyBack):
			return ui.Pop{}
		}
		s.cursor.Update(msg, len(s.rows))
	}
	return nil
}

func (s *Screen) turn(env *ui.Env, by int) ui.Request {
	store, tab := env.Host.Store, ui.Cycle(s.tab, by, len(modes)+1)
	*s = Screen{tab: tab}
	return ui.Command{Failure: "Cannot read the leaderboard", Run: func(ctx context.Context) (tea.Msg, error) {
		rows, err := load(ctx, store, tab)
		return loadedMsg{tab, rows}, err
	}}
}

func load(ctx context.Context, store ui.Leaders, tab int) (rows []row, err error) {
	if tab == len(modes) {
		players, err := store.Ratings(ctx, rowsShown)
		for _, p := range players {
			rows = append(rows, row{name: proto.Clean(string(p.Name)), figure: strconv.Itoa(p.Points), played: ui.Count(p.Games, "game")})
		}
		return rows, err
	}
	leaders, err := store.Leaders(ctx, modes[tab], rowsShown)
	for _, l := range leaders {
		rows = append(rows, row{proto.Clean(string(l.Name)), ui.Headline(l.Summary.Result()), ui.Date(l.Summary.Played), l.ReplayID})
	}
	return rows, err
}

// replayID is that of the chosen row; empty if it has no replay.
func (s *Screen) replayID() string {
	if len(s.rows) == 0 {
		return ""
	}
	return s.rows[s.cursor.In(len(s.rows))].replayID
}

// Keys implements ui.Screen.
func (s *Screen) Keys(*ui.Env) []key.Binding {
	keys := []key.Binding{ui.KeyUp, ui.KeyDown, keyPrevious, keyNext}
	if s.replayID() != "" {
		keys = append(keys, keyWatch)
	}
	return append(keys, ui.KeyBack, ui.KeyHelp)
}

// Draw implements ui.Screen.
func (s *Screen) Draw(_ *ui.Env, f *draw.Frame) {
	area := f.Page("Leaderboards", 58, 23)
	var tabs []string
	for _, mode := range modes {
		tabs = append(tabs, mode.Info().Title)
	}
	f.Buttons(draw.At(area.Min.X+1, area.Min.Y, area.Dx()-1, 1), append(tabs, "Rating"), s.tab, theme.Quiet)
	area.Min.Y += 2

	figure, empty := "best", "Nobody yet. Play with an ssh key to get on it."
	if s.tab == len(modes) {
		figure, empty = "rating", "Nobody has an established rating yet."
	}
	if len(s.rows) == 0 {
		if s.loaded {
			f.Centre(area, area.Min.Y+area.Dy()/3, empty, theme.Quiet)
		}
		return
	}
	f.Table(area, draw.Table{
		Columns: []draw.Column{
			{Title: "#", Width: 3, Right: true}, {Title: "name", Width: 19},
			{Title: figure, Width: 11, Right: true}, {Title: "played", Width: 18, Right: true},
		},
		Rows:   len(s.rows),
		Cursor: s.cursor.In(len(s.rows)),
		Row: func(at int) draw.Row {
			r := s.rows[at]
			return draw.Row{
				{Text: strconv.Itoa(at + 1), Style: theme.Quiet}, {Text: r.name},
				{Text: r.figure, Style: theme.Strong}, {Text: r.played, Style: theme.Quiet},
			}
		},
	})
}
