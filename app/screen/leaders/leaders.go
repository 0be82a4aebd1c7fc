// Package leaders is the screen of a host's leaderboards.
package leaders

import (
	"context"
	"strconv"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/screen/playerpage"
	"github.com/lolgrid/lolgrid/app/screen/viewer"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
)

var (
	keyPrevious = ui.Bind("←→", "board", "left", "h", "shift+tab")
	keyNext     = ui.Bind("", "", "right", "l", "tab")
	keyWatch    = ui.Described(ui.KeyEnter, "watch")
	keyPlayer   = ui.Bind("p", "player's page", "p")
)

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
		return s.switchTab(env, 0)
	case loadedMsg:
		if msg.tab == s.tab {
			s.rows, s.loaded = msg.rows, true
		}
	case ui.KeyMsg:
		switch {
		case key.Matches(msg, keyPrevious):
			return s.switchTab(env, -1)
		case key.Matches(msg, keyNext):
			return s.switchTab(env, 1)
		case key.Matches(msg, keyWatch) && s.chosen().replayID != "":
			return ui.OpenReplay(env.Host.Store, s.chosen().replayID, viewer.New)
		case key.Matches(msg, keyPlayer, keyWatch) && s.chosen().page != "":
			page := s.chosen().page
			return ui.Push{Screen: playerpage.New(page, page)}
		case key.Matches(msg, ui.KeyBack):
			return ui.Pop{}
		}
		s.cursor.Update(msg, len(s.rows))
	}
	return nil
}

func (s *Screen) switchTab(env *ui.Env, by int) ui.Request {
	store, tab := env.Host.Store, ui.Cycle(s.tab, by, len(boards))
	*s = Screen{tab: tab}
	return ui.Command{Failure: "Cannot read the leaderboard", Run: func(ctx context.Context) (tea.Msg, error) {
		rows, err := boards[tab].load(ctx, store)
		return loadedMsg{tab, rows}, err
	}}
}

// chosen is the row under the cursor; zero if there is none.
func (s *Screen) chosen() row {
	if len(s.rows) == 0 {
		return row{}
	}
	return s.rows[s.cursor.In(len(s.rows))]
}

// Keys implements ui.Screen.
func (s *Screen) Keys(*ui.Env) []key.Binding {
	keys := append(make([]key.Binding, 0, 8), ui.KeyUp, ui.KeyDown, keyPrevious, keyNext)
	if s.chosen().replayID != "" {
		keys = append(keys, keyWatch)
	}
	if s.chosen().page != "" {
		keys = append(keys, keyPlayer)
	}
	return append(keys, ui.KeyBack, ui.KeyHelp)
}

// Draw implements ui.Screen.
func (s *Screen) Draw(_ *ui.Env, f *draw.Frame) {
	area := f.Page("Leaderboards", 70, 23)
	titles := make([]string, len(boards))
	for at, board := range boards {
		titles[at] = board.title
	}
	ui.DrawTabs(f, area, titles, s.tab)
	area.Min.Y += 2
	board := boards[s.tab]
	if len(s.rows) == 0 {
		if s.loaded {
			f.Centre(area, area.Min.Y+area.Dy()/3, board.empty, theme.Quiet)
		}
		return
	}
	draw.Table{
		Columns: []draw.Column{
			{Title: "#", Width: 3, Right: true}, {Title: "name", Width: 28},
			{Title: board.figure, Width: 14, Right: true}, {Title: "played", Width: 20, Right: true},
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
	}.Draw(f, area)
}
