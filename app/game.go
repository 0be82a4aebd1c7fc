package app

import (
	"strconv"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// gameScreen is a match: its countdown, its play and its pause.
type gameScreen struct {
	m        *Model
	session  *session
	match    *player.Match
	keyboard keyboard
	bindings []binding
	effects  effects
	ring     ringView
	seen     sight
	drawn    [5]draw.Figure // reused by every frame
	ended    bool

	doubtUntil time.Time // a second Esc gives up until then
}

// sight is enough of a match to tell whether it looks any different, but for the
// neighbours' boards. Most steps, such as a pong, change none of it.
type sight struct {
	piece               engine.Piece
	stats               engine.Stats
	running, stranded   bool
	larboard, starboard proto.Name
	linked              [2]bool
	out                 int
}

func newGame(m *Model, session *session, match *player.Match) *gameScreen {
	s := &gameScreen{m: m, session: session, match: match, keyboard: newKeyboard(m.settings.Keys)}
	s.ring = ringView{ring: match.Ring(), lobby: session.view}

	keys := m.settings.Keys
	hint := func(help, separator string, of ...profile.Control) binding {
		return bind("", keysOf(keys, separator, of...), help, nil)
	}
	s.bindings = []binding{
		hint("move", "", profile.Left, profile.Right),
		hint("turn", " ", profile.TurnRight, profile.TurnLeft),
		hint("drop", "", profile.HardDrop),
		hint("hold", "", profile.Hold),
	}
	if session.view == nil {
		s.bindings = append(s.bindings,
			bindControl(keys, profile.Pause, "pause", func() { m.step(player.Pause(!match.Paused())) }),
			bindControl(keys, profile.Retry, "retry", s.retry))
	}
	s.bindings = m.exits(append(s.bindings, hint("soft", "", profile.SoftDrop)), "leave", s.giveUp)
	return s
}

func (s *gameScreen) keys() []binding { return s.bindings }

func (s *gameScreen) listen(msg tea.Msg) bool {
	move, ok := s.keyboard.translate(msg, s.m.terminal.releases)
	if move != nil {
		s.m.step(move)
	}
	press, isPress := msg.(tea.KeyPressMsg)
	return ok || isPress && press.IsRepeat
}

func (s *gameScreen) retry() { s.m.playSolo(s.match.Game().Mode()) }

func (s *gameScreen) giveUp() {
	if !s.session.withPeople() {
		s.m.home()
		return
	}
	// There is no retry against people, so one stray key must not be enough.
	if !s.m.now.Before(s.doubtUntil) {
		s.m.notify("Press Esc again to give up this game.")
		s.m.banner.passing, s.doubtUntil = true, s.m.banner.until
		return
	}
	s.m.step(player.Resign{})
	s.m.showLobby(s.session)
}

// observe starts the effects for what the last step did, and asks for a frame if that shows.
func (s *gameScreen) observe() {
	m, game, ring := s.m, s.match.Game(), &s.ring
	s.effects.observe(m.now, game, s.match.LastDrop())
	if ring.followNeighbours() {
		m.redrawSoon()
	}
	if name, ok := ring.markOut(); ok {
		s.effects.knockedOut, s.effects.knockedOutAt = name, m.now
	}
	seen := sight{
		game.Piece(), game.Stats(), s.match.Running(), s.match.Stranded(),
		ring.larboard.Name, ring.starboard.Name, [2]bool{ring.larboard.Linked, ring.starboard.Linked}, len(ring.out),
	}
	if seen != s.seen {
		s.seen, m.stale = seen, true
	}
}

func (s *gameScreen) draw(f *draw.Frame) {
	match, game := s.match, s.match.Game()
	arena := draw.Arena{
		Game:    game,
		Message: s.message(),
		Count:   s.count(f),
		Over:    match.Over(),
		Covered: match.Paused() && !match.Over(),
	}
	arena.Larboard, arena.Starboard = s.ring.neighbours(match)
	// The result takes the place of both.
	if !match.Over() {
		arena.Figures = s.figures()
		s.effects.decorate(f, &arena)
	}
	f.Arena(&arena)

	title := game.Mode().String()
	if view := s.session.view; s.session.withPeople() {
		title = roomTitle(view.Room)
	} else if view != nil {
		title = ""
	}
	left := f.Header(title)
	right := f.Right(f.Window().Dx()-1, 0, clock(game.Now()), theme.Strong)
	if match.Running() && !match.Stranded() {
		f.Before(f.Now.Add(time.Second - game.Now()%time.Second + s.m.config.MaxFrameDelay))
	}
	margin := max(left, f.Window().Dx()-right) + 1
	if line := draw.At(margin, 0, f.Window().Dx()-2*margin, 1); s.effects.showsKnockOut(f) {
		f.Centre(line, 0, " ✗ "+s.effects.knockedOut+" is out ", knockOutStyle)
	} else {
		s.ring.draw(f, line)
	}
}

func (s *gameScreen) figures() []draw.Figure {
	game := s.match.Game()
	figures := appendFigures(s.drawn[:0], game, s.effects.droppedAtGameTime)
	if view := s.session.view; view != nil && view.More {
		seat, _ := view.Seat(view.Name)
		return append(figures, draw.Figure{Label: "KOs", Value: strconv.Itoa(seat.KOs)})
	}
	if best, ok := s.m.bests[game.Mode()]; ok {
		return append(figures, draw.Figure{Label: "pb", Value: score(best)})
	}
	return figures
}

func (s *gameScreen) count(f *draw.Frame) int {
	const beat = player.Countdown / 3
	left := s.match.Countdown()
	if left == 0 || s.match.Paused() || s.match.Over() {
		return 0
	}
	f.Before(f.Now.Add((left-1)%beat + 1))
	return int((left + beat - 1) / beat)
}

func (s *gameScreen) message() []draw.Span {
	switch {
	case s.match.Over():
	case s.match.Paused():
		return []draw.Span{{Text: "PAUSED", Style: theme.Title}, {Text: "brb", Style: theme.Quiet}}
	case s.match.Countdown() > 0:
		return []draw.Span{{Text: "GET REDY", Style: theme.Strong}}
	case s.match.Stranded():
		return []draw.Span{{Text: "Finding neighbours", Style: theme.Bright}, {Text: "gravity waits", Style: theme.Quiet}}
	}
	return nil
}

// appendFigures gives the pace as of a moment, so that it stands still between drops.
func appendFigures(figures []draw.Figure, game *engine.Game, asOf time.Duration) []draw.Figure {
	stats := game.Stats()
	lines := strconv.Itoa(stats.Lines)
	if game.Mode() == engine.Sprint {
		lines += "/" + strconv.Itoa(game.Mode().Rules().Goal)
	}
	figures = append(figures,
		draw.Figure{Label: "lines", Value: lines},
		draw.Figure{Label: "speed", Value: strconv.FormatFloat(min(game.Speed(), 999), 'f', 1, 64) + "×"},
		draw.Figure{Label: "pps", Value: pace(stats.Pieces, asOf)})
	if game.Mode() == engine.Classic || game.Mode() == engine.Modern {
		figures = append(figures, draw.Figure{Label: "sent", Value: strconv.Itoa(stats.Sent)})
	}
	return figures
}
