// Package game has the screens of a game against others, and of its result.
package game

import (
	"strconv"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

// giveUpTime is how long a first Esc waits for the second.
const giveUpTime = 5 * time.Second

var keyLeave = ui.Described(ui.KeyBack, "leave")

// Screen is a game in a room: its countdown, its play and its pause.
type Screen struct {
	session  ui.Session
	round    *player.Round
	field    *player.Field
	play     *arena.Play
	view     arena.FieldView
	hints    hints
	bindings []key.Binding // listed once, because every key and frame needs them
	figures  figureList

	links    [2]bool   // to larboard and starboard, when they were last drawn
	giveUpBy time.Time // a second Esc gives up until then
}

// New makes the screen of a round that is about to start.
func New(env *ui.Env, session ui.Session, round *player.Round) *Screen {
	s := &Screen{session: session, round: round, play: arena.NewPlay(env, round)}
	if field := session.Field(); field != nil && field.Own != proto.Nobody {
		s.field = field
	}
	s.view.Observe(env.Now, s.field)
	s.bindings = append(s.play.Keys(), keyLeave, ui.KeyHelp)
	if !env.Settings.HintsDone && s.hasRivals() {
		s.hints = newHints(env.Settings.Keys)
	}
	return s
}

func (s *Screen) hasRivals() bool { return s.field != nil && len(s.field.Players) > 1 }

// InputMode implements ui.InputModer.
func (*Screen) InputMode() ui.InputMode { return ui.Controls }

// Update implements ui.Screen.
func (s *Screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case ui.RefreshMsg:
		return s.refresh(env)
	case ui.KeyMsg:
		if request, ok := s.play.Update(env, msg); ok {
			if s.round.Running() {
				s.hints.press(msg)
			}
			return request
		}
		if key.Matches(msg, keyLeave) && !msg.Press.IsRepeat {
			return s.leave(env.Now)
		}
	}
	return nil
}

// refresh leaves it to the root model to ask for the frames that others' play needs.
func (s *Screen) refresh(env *ui.Env) ui.Request {
	s.view.Observe(env.Now, s.field)
	request, _ := s.play.Update(env, ui.RefreshMsg{})
	s.figures.refresh(env, s.round.Game(), s.play.Figures(), s.knockOuts())
	if links := s.linked(); links != s.links {
		s.links, request = links, ui.Redraw{}
	}
	if s.hints.advance(s.round.Game().Stats().Pieces) {
		settings := env.Settings
		settings.HintsDone = true
		return ui.Batch{request, ui.ChangeSettings(settings)}
	}
	return request
}

// linked reports whether the links to larboard and starboard are up. A refereed game has none to lose.
func (s *Screen) linked() [2]bool {
	if ring := s.round.Ring(); ring != nil && !s.round.Over() {
		return [2]bool{ring.Larboard().Linked, ring.Starboard().Linked}
	}
	return [2]bool{true, true}
}

// leave asks twice against people, where one stray key must not cost the game.
func (s *Screen) leave(now time.Time) ui.Request {
	switch {
	case !s.session.WithPeople():
		return ui.Home{}
	case now.Before(s.giveUpBy):
		return ui.Batch{ui.Play{Msg: player.Resign{}}, ui.ShowRoom{}}
	}
	s.giveUpBy = now.Add(giveUpTime)
	return nil
}

// Keys implements ui.Screen.
func (s *Screen) Keys(*ui.Env) []key.Binding { return s.bindings }

// Draw implements ui.Screen.
func (s *Screen) Draw(env *ui.Env, f *draw.Frame) {
	a := s.arena(f)
	a.Figures = s.figures.rows
	if s.round.Running() {
		a.Hint = s.hints.show()
	}
	showsFeed := a.Draw(f)

	line := s.play.Header(env, f, s.title())
	if f.ShowUntil(s.giveUpBy) {
		f.Centre(f.Window(), 0, " Press Esc again to give up this game. ", draw.NoticeStyle)
	} else if knockOut, ok := s.view.RecentKnockOut(f); ok && !showsFeed {
		if knockOut.Style != theme.Plain { // it is about the player
			knockOut.Style.Attr |= canvas.Reverse
		}
		f.Centre(line, 0, " "+knockOut.Text+" ", knockOut.Style)
	} else {
		s.drawStatus(f, line)
	}
}

func (s *Screen) title() string {
	if s.session.WithPeople() {
		return ui.RoomTitle(s.session.Lobby.Room)
	}
	return ""
}

func (s *Screen) arena(f *draw.Frame) draw.Arena {
	a := s.play.Arena(f)
	if !s.hasRivals() {
		return a
	}
	s.view.Surround(f, &a, s.field.Own)
	if team := s.field.Players[s.field.Own].Team; team > 0 {
		a.Name = draw.Span{Text: "team " + strconv.Itoa(team), Style: theme.Team(team)}
	} else if len(a.Rivals) == 1 { // the two boards look alike
		a.Name = draw.Span{Text: arena.Name(s.own()), Style: theme.Bright}
	}
	for side, at := range [2]int{a.Larboard, a.Starboard} {
		if at >= 0 && !s.links[side] {
			a.Rivals[at].Note = draw.Span{Text: "replacing…", Style: theme.Bright}
			if s.round.Countdown() > 0 {
				a.Rivals[at].Note.Text = "calling…"
			}
		}
	}
	return a
}

// knockOuts also reads the seat, because an older lobby reports knock-outs only there.
func (s *Screen) knockOuts() int {
	seat, _ := s.session.Lobby.Seat(s.session.Lobby.Name)
	if s.field == nil {
		return seat.KOs
	}
	return max(seat.KOs, s.field.KOs(s.field.Own))
}
