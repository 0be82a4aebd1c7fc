package app

import (
	"fmt"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto/ring"
)

const (
	// calm is how long the keyboard must rest before a key leaves the result.
	calm = 700 * time.Millisecond
	// resultTime is how long a result stays before the room comes back by itself.
	resultTime = 8 * time.Second
)

// resultScreen lies over the board of a match that has ended.
type resultScreen struct {
	m       *Model
	session *session
	game    *gameScreen
	calmAt  time.Time
	leaveAt time.Time // zero if the result stays
	saved   draw.Span
}

func newResult(m *Model, session *session) *resultScreen {
	s := &resultScreen{m: m, session: session, game: session.game, calmAt: m.now.Add(calm)}
	match := s.game.match
	if outcome := match.Outcome(); s.session.withPeople() && (outcome == ring.Won || outcome == ring.Lost) {
		s.leaveAt = m.now.Add(resultTime)
	}
	if match.Game().Stats().Pieces > 0 {
		s.saved = draw.Span{Text: "saving…", Style: theme.Quiet}
		m.record(match.Replay(), s.recorded)
	}
	return s
}

func (s *resultScreen) recorded(entry profile.Entry, err error) {
	switch venue := s.m.config.Host; {
	case err != nil:
		s.saved = draw.Span{Text: "not saved", Style: theme.Alarm}
	case entry.Best:
		s.saved = draw.Span{Text: "★ New personal best ★", Style: theme.Bright}
	case venue != nil && venue.Account == nil:
		s.saved.Text = "replay kept until you leave"
	default:
		s.saved.Text = "replay saved"
	}
}

// listen swallows the last frantic keys of the game. Only a retry gets through.
func (s *resultScreen) listen(msg tea.Msg) bool {
	press, ok := msg.(tea.KeyPressMsg)
	if !ok || !s.m.now.Before(s.calmAt) {
		return false
	}
	if s.session.view == nil && isOneOf(press.Key(), s.m.settings.Keys[profile.Retry]) {
		return false
	}
	if _, moves := s.game.keyboard.action(press.Key()); moves {
		s.calmAt = s.m.now.Add(calm)
	}
	return true
}

func (s *resultScreen) keys() []binding {
	m := s.m
	room := func() { m.showLobby(s.session) }
	switch {
	case s.session.withPeople():
		return m.exits([]binding{bind("enter", "enter", "back to the room", room)}, "leave", m.leave)
	case s.session.view != nil:
		rematch := func() { m.step(player.Start{}) }
		return m.exits([]binding{bind("enter", "enter", "rematch", rematch), bind("tab", "tab", "go to the room", room)}, "menu", m.home)
	}
	return m.exits([]binding{
		bind("enter", "", "", s.game.retry),
		bindControl(m.settings.Keys, profile.Retry, "again", s.game.retry),
		bind("tab", "tab", "watch the replay", func() { m.push(newViewer(m, s.game.match.Replay())) }),
	}, "menu", m.home)
}

// linger goes back to the room once the result has been up for long enough.
func (s *resultScreen) linger() {
	if !s.leaveAt.IsZero() && !s.m.now.Before(s.leaveAt) {
		s.m.showLobby(s.session)
	}
}

func (s *resultScreen) draw(f *draw.Frame) {
	s.game.draw(f)
	f.Before(s.leaveAt)
	title, style, verdict := s.verdict()
	game := s.game.match.Game()
	stats := game.Stats()
	figures := []string{count(stats.Lines, "line"), pace(stats.Pieces, game.Now()) + " pps"}
	if s.session.view != nil {
		figures = append(figures, fmt.Sprintf("%d sent", stats.Sent))
	}
	text := verdict + "\n\n" + strings.Join(figures, " · ")
	if s.saved.Text != "" {
		text += "\n" + draw.Paint(s.saved.Style, s.saved.Text)
	}
	f.Card(title, style, 36, text)
}

func (s *resultScreen) verdict() (title string, style canvas.Style, text string) {
	match, game := s.game.match, s.game.match.Game()
	switch outcome := match.Outcome(); {
	case outcome == ring.Blocked && !s.session.lobby.Direct:
		return "Nobody could call you", theme.Alarm, "The host's ring ports seem blocked, so you are out. Tell its owner."
	case outcome == ring.Blocked:
		return "Nobody could call you", theme.Alarm, "Your port seems blocked, so you are out. " +
			"Play through ssh with lolgrid join ssh://HOST, or forward a port on your router and name it with --port."
	case outcome == ring.Frozen:
		return "You were away", theme.Alarm, "Your game stood still for over 4 seconds, and the others played on."
	case outcome == ring.CutOff:
		return "Cut off", theme.Alarm, "You lost your connection to the host, and with it the game."
	case outcome == ring.NoContest && !s.session.lobby.Direct:
		return "No contest", theme.Title, "Nobody else showed up."
	case outcome == ring.NoContest:
		return "No contest", theme.Title, "Nobody else showed up, or nobody could reach your port. If this keeps happening, try lolgrid join ssh://HOST."
	case game.State() == engine.Finished:
		return "DUN!", theme.Success, draw.Paint(theme.Bright, stopwatch(game.Now()))
	case outcome == ring.Won:
		return "U WIN!", theme.Success, draw.Paint(theme.Bright, "Last one standing") + " after " + clock(game.Now())
	case match.Ring() == nil:
		return "GAME OVAR", theme.Alarm, "You lasted " + clock(game.Now())
	}
	text = "Out after " + clock(game.Now())
	if seat, _ := s.session.view.Seat(s.session.view.Name); seat.Place > 0 {
		text = draw.Paint(theme.Strong, ordinal(seat.Place)+" place") + ", out after " + clock(game.Now())
	}
	return "U LOST TEH GAME", theme.Alarm, text
}
