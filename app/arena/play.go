// Package arena is what the screens that show a game have in common: the player's own
// board and its keys, a live view of a whole field, and the standings at the end.
package arena

import (
	"slices"
	"strconv"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/figures"
)

// Play is the player's own board in a round: its keys, its effects and its figures.
type Play struct {
	Controls Controls

	round    *player.Round
	shown    appearance
	callouts callouts
	recorder figures.Recorder
	figures  figures.Figures
}

// appearance is the part of a round that shows on its board.
// Most events, such as a pong, change none of it.
type appearance struct {
	piece             engine.Piece
	stats             engine.Stats
	drop              engine.Drop
	running, stranded bool
}

// NewPlay follows a round that is about to start.
func NewPlay(env *ui.Env, round *player.Round) *Play {
	return &Play{Controls: newControls(env.Settings.Keys), round: round}
}

// Update takes the keys that play or pause, and a RefreshMsg. It reports whether it took the message.
func (p *Play) Update(env *ui.Env, msg tea.Msg) (ui.Request, bool) {
	switch msg := msg.(type) {
	case ui.RefreshMsg:
		return p.refresh(env.Now), true
	case ui.KeyMsg:
		if action, ok := p.Controls.actions[msg.Name]; ok {
			if p.round.Running() && !stillHeld(msg) {
				p.recorder.Key(action)
			}
			return p.Controls.Press(msg), true
		}
		if key.Matches(msg, p.Controls.Pause) && !msg.Press.IsRepeat {
			return ui.Play{Msg: player.Pause(!p.round.Paused())}, true
		}
	}
	return nil, false
}

func (p *Play) refresh(now time.Time) ui.Request {
	game := p.round.Game()
	current := appearance{game.Piece(), game.Stats(), p.round.LastDrop(), p.round.Running(), p.round.Stranded()}
	if current == p.shown {
		return nil
	}
	if current.stats.Pieces > p.shown.stats.Pieces || current.drop != p.shown.drop {
		p.recorder.Drop(game, current.drop)
		p.callouts.note(now, current.drop)
	}
	if current.stats.Pieces != p.shown.stats.Pieces || current.drop != p.shown.drop || p.round.Over() {
		p.figures = p.recorder.Figures(game)
	}
	p.shown = current
	return ui.Redraw{}
}

// Keys lists the keys of a game, with the screen's own among them.
func (p *Play) Keys(own ...key.Binding) []key.Binding {
	c := &p.Controls
	keys := append(slices.Clone(c.moves), c.Actions)
	if p.round.CanPause() {
		keys = append(keys, c.Pause)
	}
	return append(append(keys, own...), c.softDrop)
}

// Figures are as of the last drop, so that they stand still between drops.
func (p *Play) Figures() figures.Figures { return p.figures }

// Arena describes the board, with its countdown, pause and effects.
func (p *Play) Arena(f *draw.Frame) draw.Arena {
	a := draw.Arena{
		Game: p.round.Game(), Message: p.message(), Count: p.countdown(f),
		Over: p.round.Over(), Covered: p.round.Paused() && !p.round.Over(),
	}
	if !a.Over {
		p.callouts.show(f, &a)
	}
	return a
}

// Header draws a title and the game's clock, and returns the room between them.
func (p *Play) Header(env *ui.Env, f *draw.Frame, title string) draw.Rect {
	now, width := p.round.Game().Now(), f.Window().Dx()
	left := f.Header(title)
	right := f.Right(width-1, 0, ui.Clock(now), theme.Strong)
	if p.round.Running() && !p.round.Stranded() {
		f.ShowUntil(f.Now.Add(time.Second - now%time.Second + env.MaxFrameDelay))
	}
	margin := max(left, width-right) + 1
	return draw.At(margin, 0, width-2*margin, 1)
}

// countdown is the digit to show before the start, or 0.
func (p *Play) countdown(f *draw.Frame) int {
	const digitTime = player.Countdown / 3
	left := p.round.Countdown()
	if left == 0 || p.round.Paused() || p.round.Over() {
		return 0
	}
	f.ShowUntil(f.Now.Add((left-1)%digitTime + 1))
	return int((left + digitTime - 1) / digitTime)
}

func (p *Play) message() []draw.Span {
	switch {
	case p.round.Over():
	case p.round.Paused():
		return []draw.Span{{Text: "PAUSED", Style: theme.Title}, {Text: p.Controls.Pause.Help().Key + " to go on", Style: theme.Quiet}}
	case p.round.Countdown() > 0:
		return []draw.Span{{Text: "GET REDY", Style: theme.Strong}}
	case p.round.Stranded():
		return []draw.Span{{Text: "Finding neighbours", Style: theme.Bright}, {Text: "gravity waits", Style: theme.Quiet}}
	}
	return nil
}

// Rates writes pieces a second, attack a minute and VS.
func Rates(of figures.Figures) []draw.Figure {
	return []draw.Figure{rate("pps", of.PPS, 2), rate("apm", of.APM, 1), rate("vs", of.VS, 1)}
}

// AppendOwnRates appends the Rates, and keys a piece unless the terminal's repeats look like presses.
func AppendOwnRates(list []draw.Figure, env *ui.Env, of figures.Figures) []draw.Figure {
	first := len(list)
	list = append(list, Rates(of)...)
	if !env.KeyReleases {
		return list
	}
	return slices.Insert(list, first+1, rate("kpp", of.KPP, 2))
}

func rate(label string, value float64, decimals int) draw.Figure {
	return draw.Figure{Label: label, Value: strconv.FormatFloat(min(value, 999), 'f', decimals, 64)}
}
