package app

import (
	"context"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// record saves a game that has ended.
func (m *Model) record(game *replay.Replay, done func(profile.Entry, error)) {
	queue(m, func(ctx context.Context) (profile.Entry, error) { return m.config.Profile.Record(ctx, game) }, func(entry profile.Entry, err error) {
		if err != nil {
			m.warn("Game not saved", err)
		} else if m.bests != nil {
			m.noteBest(entry.Summary)
		}
		done(entry, err)
	})
}

func (m *Model) loadBests() {
	if m.bests != nil {
		return
	}
	m.bests = map[engine.Mode]replay.Summary{}
	fetch(m, "Cannot read your bests", m.config.Profile.History, func(entries []profile.Entry) {
		for _, entry := range entries {
			m.noteBest(entry.Summary)
		}
	})
}

func (m *Model) noteBest(game replay.Summary) {
	if best, ok := m.bests[game.Mode]; game.Ranked() && (!ok || game.Beats(best)) {
		m.bests[game.Mode] = game
	}
}

// watchReplay loads a replay, and shows it if the player has not moved on.
func (m *Model) watchReplay(load func(context.Context, string) (*replay.Replay, error), id string) {
	from := m.top()
	fetch(m, "Cannot open the replay", func(ctx context.Context) (*replay.Replay, error) { return load(ctx, id) }, func(game *replay.Replay) {
		if m.top() == from {
			m.push(newViewer(m, game))
		}
	})
}

// historyScreen lists the player's saved games.
type historyScreen struct {
	m       *Model
	entries []profile.Entry
	loaded  bool
	cursor  cursor
}

func newHistory(m *Model) *historyScreen {
	s := &historyScreen{m: m}
	fetch(m, "Cannot read your replays", m.config.Profile.History, func(entries []profile.Entry) {
		s.entries, s.loaded = entries, true
	})
	return s
}

func (s *historyScreen) keys() []binding {
	var keys []binding
	if rows := len(s.entries); rows > 0 {
		keys = append(s.cursor.keys(rows), bind("enter", "enter", "watch", func() {
			s.m.watchReplay(s.m.config.Profile.Replay, s.entries[s.cursor.in(rows)].ID)
		}))
	}
	return s.m.exits(keys, "back", s.m.pop)
}

func (s *historyScreen) draw(f *draw.Frame) {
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
		Cursor: s.cursor.in(len(s.entries)),
		Row: func(at int) draw.Row {
			e := s.entries[at]
			var mark draw.Span
			if e.Best {
				mark = draw.Span{Text: "★ best", Style: theme.Bright}
			} else if e.Won && !e.Finished {
				mark = draw.Span{Text: "won", Style: theme.Success}
			}
			return draw.Row{
				{Text: day(e.Played)}, {Text: e.Mode.String()}, {Text: score(e.Summary), Style: theme.Strong},
				{Text: clock(e.Length), Style: theme.Quiet}, {Text: pace(e.Stats.Pieces, e.Length), Style: theme.Quiet}, mark,
			}
		},
	})
}
