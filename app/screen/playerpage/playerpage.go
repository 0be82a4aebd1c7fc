// Package playerpage shows a player of a host: their rating over time, their bests,
// their recent games, and the viewer's record against them.
package playerpage

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/screen/viewer"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

var (
	keyWatch     = ui.Described(ui.KeyEnter, "watch")
	keyChallenge = ui.Bind("c", "challenge", "c")
)

// game is a best or a recent game, as it is shown.
type game struct {
	row      draw.Row
	replayID string
}

// loadedMsg is the page, or why there is none.
type loadedMsg struct {
	page record.PlayerPage
	err  error
}

type screen struct {
	name, page proto.Name
	loaded     *loadedMsg
	games      []game
	cursor     ui.Cursor
}

// New opens the Page of a seat or of a leaderboard's row. It is shown under name,
// unless the host gives one. The player must be on a host.
func New(name, page proto.Name) ui.Screen { return &screen{name: name, page: page} }

func (s *screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case ui.OpenedMsg:
		store, name := env.Host.Store, s.page
		return ui.Command{Run: func(ctx context.Context) (tea.Msg, error) {
			page, err := store.Player(ctx, name)
			return loadedMsg{page, err}, nil
		}}
	case loadedMsg:
		msg.page.Ratings = withFirstRating(msg.page)
		s.loaded, s.games = &msg, gamesOf(msg.page)
		s.name = cmp.Or(msg.page.Name, s.name)
	case ui.KeyMsg:
		switch {
		case key.Matches(msg, keyWatch) && s.replayID() != "":
			return ui.OpenReplay(env.Host.Store, s.replayID(), viewer.New)
		case key.Matches(msg, keyChallenge) && s.canChallenge(env):
			return ui.Ask(proto.Challenge{Name: s.nameInLobby()})
		case key.Matches(msg, ui.KeyBack):
			return ui.Pop{}
		}
		s.cursor.Update(msg, len(s.games))
	}
	return nil
}

func gamesOf(page record.PlayerPage) (games []game) {
	for _, best := range page.Bests {
		if !best.Summary.Mode.Valid() { // from a host of a later release
			continue
		}
		games = append(games, game{replayID: best.ReplayID, row: draw.Row{
			{Text: best.Summary.Mode.Info().Title}, {Text: "personal best", Style: theme.Quiet},
			{Text: ui.Headline(best.Summary.Result()), Style: theme.Bright}, {Text: ui.Date(best.Summary.Played), Style: theme.Quiet},
		}})
	}
	for _, past := range page.Career.Recent {
		opponents := draw.Span{Text: proto.Clean(past.Opponents)}
		if opponents.Text == "" { // Only a replay names them.
			opponents = draw.Span{Text: "(no replay)", Style: theme.Quiet}
		}
		games = append(games, game{replayID: past.ReplayID, row: draw.Row{
			{Text: ui.PlaceOf(past.Place, past.Players)}, opponents,
			ui.RatingChange(past), {Text: ui.Date(past.Played), Style: theme.Quiet},
		}})
	}
	return games
}

// withFirstRating starts the ratings with the one from before the first of their games, if
// that game is still listed. Otherwise a newcomer's chart would leave out their largest step.
func withFirstRating(page record.PlayerPage) []record.RatingPoint {
	rated := slices.DeleteFunc(slices.Clone(page.Career.Recent), func(game record.PastGame) bool { return !game.Rated })
	if len(page.Ratings) == 0 || len(page.Ratings) > len(rated) {
		return page.Ratings
	}
	before := page.Ratings[0]
	before.Points -= rated[len(page.Ratings)-1].Change
	return append([]record.RatingPoint{before}, page.Ratings...)
}

func (s *screen) nameInLobby() proto.Name {
	return proto.Name(strings.TrimPrefix(string(s.name), proto.UnclaimedMark))
}

func (s *screen) canChallenge(env *ui.Env) bool {
	return s.loaded != nil && !env.IsGuest() && env.Lobby != nil && s.nameInLobby() != env.Lobby.Name
}

// replayID is that of the chosen game; empty if it has no replay.
func (s *screen) replayID() string {
	if len(s.games) == 0 {
		return ""
	}
	return s.games[s.cursor.In(len(s.games))].replayID
}

func (s *screen) Keys(env *ui.Env) (keys []key.Binding) {
	if len(s.games) > 1 {
		keys = append(keys, ui.KeyUp, ui.KeyDown)
	}
	if s.replayID() != "" {
		keys = append(keys, keyWatch)
	}
	if s.canChallenge(env) {
		keys = append(keys, keyChallenge)
	}
	return append(keys, ui.KeyBack, ui.KeyHelp)
}

func (s *screen) Draw(_ *ui.Env, f *draw.Frame) {
	const width, summaryRows, mostGames = 70, 3, 20
	var page record.PlayerPage
	if s.loaded != nil {
		page = s.loaded.page
	}
	chartRows := 0
	if len(page.Ratings) > 1 && f.Window().Dy() >= 20 {
		chartRows = min(f.Window().Dy()/3, 13)
	}
	area := f.Page(proto.Clean(string(s.name)), width, summaryRows+chartRows+1+min(len(s.games), mostGames))
	text := draw.At(area.Min.X+2, area.Min.Y, area.Dx()-2, area.Dy())
	if s.loaded == nil {
		return
	}
	if s.loaded.err != nil {
		f.Paragraph(text, theme.Plain, ui.Sentence(s.loaded.err.Error()))
		return
	}
	f.Text(text.Min.X, text.Min.Y, draw.Fit(ui.Career(page.Career), text.Dx()), theme.Strong)
	f.Text(text.Min.X, text.Min.Y+1, draw.Fit(headToHead(page.Against), text.Dx()), theme.Quiet)
	if chartRows > 0 {
		ratingChart(page.Ratings).Draw(f, draw.At(text.Min.X, text.Min.Y+summaryRows, text.Dx(), chartRows-1))
	}
	area.Min.Y += summaryRows + chartRows
	if len(s.games) == 0 {
		f.Text(text.Min.X, area.Min.Y, "No games yet.", theme.Quiet)
		return
	}
	draw.Table{
		Columns: []draw.Column{
			{Title: "game", Width: 11}, {Title: "against", Width: 28},
			{Title: "result", Width: 11, Right: true}, {Title: "played", Width: 15, Right: true},
		},
		Rows:   len(s.games),
		Cursor: s.cursor.In(len(s.games)),
		Row:    func(at int) draw.Row { return s.games[at].row },
	}.Draw(f, area)
}

func headToHead(against *record.HeadToHead) string {
	switch {
	case against == nil:
		return ""
	case against.Games == 0:
		return "You have not played each other yet."
	}
	return fmt.Sprintf("Your record against them: %d won, %d lost", against.Wins, against.Losses)
}

// ratingChart gives each game the same width, so that a long break hides nothing.
func ratingChart(ratings []record.RatingPoint) draw.Chart {
	points := make([]draw.Point, len(ratings))
	for at, rating := range ratings {
		points[at] = draw.Point{X: float64(at), Y: float64(rating.Points)}
	}
	return draw.Chart{
		Lines: []draw.Line{{Points: points, Style: theme.Title}},
		From:  ui.Date(ratings[0].Played), To: ui.Date(ratings[len(ratings)-1].Played),
	}
}
