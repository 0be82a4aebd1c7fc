// Package modes is the list of the games that are played alone.
package modes

import (
	"context"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/progress"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

var (
	keyPlay    = ui.Bind("enter", "play", "enter", "space")
	keyShorter = ui.Bind("←→", "length", "left", "h")
	keyLonger  = ui.Bind("", "", "right", "l")
)

// groups have a row each.
var groups = ui.GroupModes(ui.SoloModes())

// Screen lists the solo modes, with the player's bests. The zero value is ready.
type Screen struct {
	cursor ui.Cursor
	shown  []engine.Mode // of each group
	bests  map[engine.Mode]replay.Summary
}

// defaultMode is the mode that has the name of its group, or else the first.
func defaultMode(group []engine.Mode) engine.Mode {
	at := slices.IndexFunc(group, func(mode engine.Mode) bool { return mode.Info().Name == mode.Info().Group })
	return group[max(at, 0)]
}

// Update implements ui.Screen.
func (s *Screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case ui.OpenedMsg:
		s.shown, s.bests = nil, map[engine.Mode]replay.Summary{}
		for _, group := range groups {
			s.shown = append(s.shown, defaultMode(group))
		}
		games := env.Games
		return ui.Command{Failure: "Cannot read your bests", Run: func(ctx context.Context) (tea.Msg, error) { return games.History(ctx) }}
	case []profile.Entry:
		for _, entry := range msg {
			s.noteGame(entry)
		}
	case ui.SavedMsg:
		s.noteGame(msg.Entry)
	case ui.KeyMsg:
		return s.press(msg)
	}
	return nil
}

func (s *Screen) noteGame(game profile.Entry) {
	if best, ok := s.bests[game.Mode]; game.Best && (!ok || game.Beats(best)) {
		s.bests[game.Mode] = game.Summary
	}
}

func (s *Screen) press(msg ui.KeyMsg) ui.Request {
	row := s.cursor.In(len(groups))
	group, mode := groups[row], s.shown[row]
	switch {
	case key.Matches(msg, keyPlay):
		return ui.PlaySolo{Mode: mode}
	case key.Matches(msg, progress.Key):
		return ui.Push{Screen: progress.New(mode)}
	case key.Matches(msg, keyShorter):
		s.shown[row] = ui.Step(group, mode, -1)
	case key.Matches(msg, keyLonger):
		s.shown[row] = ui.Step(group, mode, 1)
	case key.Matches(msg, ui.KeyBack):
		return ui.Pop{}
	}
	s.cursor.Update(msg, len(groups))
	return nil
}

// Keys implements ui.Screen.
func (s *Screen) Keys(*ui.Env) []key.Binding {
	keys := []key.Binding{ui.KeyUp, ui.KeyDown}
	if len(groups[s.cursor.In(len(groups))]) > 1 {
		keys = append(keys, keyShorter, keyLonger)
	}
	return append(keys, keyPlay, progress.Key, ui.KeyBack, ui.KeyHelp)
}

// Draw implements ui.Screen.
func (s *Screen) Draw(_ *ui.Env, f *draw.Frame) {
	chosen := s.cursor.In(len(groups))
	draw.Table{
		Columns: []draw.Column{{Title: "mode", Width: 11}, {Width: 38}, {Title: "your best", Width: 11, Right: true}},
		Rows:    len(groups),
		Cursor:  chosen,
		Row: func(at int) draw.Row {
			info := s.shown[at].Info()
			row := draw.Row{{Text: info.Title}, {Text: "  " + info.Description, Style: theme.Quiet}}
			if len(groups[at]) > 1 {
				row[0].Text, _, _ = strings.Cut(info.Title, " ") // the description has the goal
				row[1].Text = "‹ " + info.Description + " ›"
			}
			if at == chosen {
				row[1].Style = theme.Plain
			}
			if best, ok := s.bests[s.shown[at]]; ok {
				row[2] = draw.Span{Text: ui.Headline(best.Result()), Style: theme.Bright}
			}
			return row
		},
	}.Draw(f, f.Page("Solo", 64, 1+len(groups)))
}
