package app

import (
	"context"
	"strconv"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/store"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
)

const leadersShown = 50

var ladders = []struct {
	ladder store.Ladder
	name   string
}{{store.Sprint, "Sprint"}, {store.Marathon, "Marathon"}, {store.Rated, "Rating"}}

// leadersScreen shows the host's leaderboards.
type leadersScreen struct {
	m      *Model
	tab    int
	ranks  []store.Rank
	loaded bool
	cursor cursor
}

func newLeaders(m *Model) *leadersScreen {
	s := &leadersScreen{m: m}
	s.turn(0)
	return s
}

func (s *leadersScreen) turn(by int) {
	tab := cycle(s.tab, by, len(ladders))
	*s = leadersScreen{m: s.m, tab: tab}
	load := func(ctx context.Context) ([]store.Rank, error) {
		return s.m.config.Host.Store.Leaders(ctx, ladders[tab].ladder, leadersShown)
	}
	fetch(s.m, "Cannot read the leaderboard", load, func(ranks []store.Rank) {
		if s.tab == tab {
			s.ranks, s.loaded = ranks, true
		}
	})
}

func (s *leadersScreen) rated() bool { return ladders[s.tab].ladder == store.Rated }

func (s *leadersScreen) keys() []binding {
	keys := append(s.cursor.keys(len(s.ranks)),
		bind("left h shift+tab", "←→", "board", func() { s.turn(-1) }), bind("right l tab", "", "", func() { s.turn(1) }))
	if len(s.ranks) > 0 && !s.rated() {
		keys = append(keys, bind("enter", "enter", "watch", func() {
			s.m.watchReplay(s.m.config.Host.Store.Replay, s.ranks[s.cursor.in(len(s.ranks))].ReplayID)
		}))
	}
	return s.m.exits(keys, "back", s.m.pop)
}

func (s *leadersScreen) draw(f *draw.Frame) {
	area := f.Page("Leaderboards", 58, 23)
	x := area.Min.X + 1
	for at, l := range ladders {
		style := theme.Quiet
		if at == s.tab {
			style = theme.Chosen
		}
		x = f.Text(x, area.Min.Y, " "+l.name+" ", style) + 1
	}
	area.Min.Y += 2
	if len(s.ranks) == 0 {
		if s.loaded {
			f.Centre(area, area.Min.Y+area.Dy()/3, "Nobody yet. Play with an ssh key to get on it.", theme.Quiet)
		}
		return
	}
	columns := []draw.Column{{Title: "#", Width: 3, Right: true}, {Title: "name", Width: 19},
		{Title: "best", Width: 11, Right: true}, {Title: "played", Width: 18, Right: true}}
	if s.rated() {
		columns[2].Title = "rating"
	}
	f.Table(area, draw.Table{Columns: columns, Rows: len(s.ranks), Cursor: s.cursor.in(len(s.ranks)), Row: func(at int) draw.Row {
		rank := s.ranks[at]
		best, played := score(rank.Summary), day(rank.Summary.Played)
		if s.rated() {
			best, played = strconv.Itoa(rank.Points), count(rank.Games, "game")
		}
		return draw.Row{
			{Text: strconv.Itoa(at + 1), Style: theme.Quiet}, {Text: proto.Clean(string(rank.Name))},
			{Text: best, Style: theme.Strong}, {Text: played, Style: theme.Quiet},
		}
	}})
}
