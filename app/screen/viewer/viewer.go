// Package viewer is the screen that plays a replay, with every board of its game.
package viewer

import (
	"slices"
	"time"

	"charm.land/bubbles/v2/help"
	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/screen/review"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

const (
	seekStep = 5 * time.Second
	minSpeed = 0.25
	maxSpeed = 16
)

var (
	keyPause          = ui.Bind("space", "pause", "space", "p", "enter")
	keyRewind         = ui.Bind("←→", "seek", "left", "h")
	keyForward        = ui.Bind("", "", "right", "l")
	keyPreviousPiece  = ui.Bind(",.", "step", ",", "shift+left")
	keyNextPiece      = ui.Bind("", "", ".", "shift+right")
	keyNextPlayer     = ui.Bind("tab", "next", "tab")
	keyPreviousPlayer = ui.Bind("", "", "shift+tab")
	keyPlayOn         = ui.Bind("t", "play on", "t")
	keyShowKeys       = ui.Bind("s", "show keys", "s")
	keyFaster         = ui.Bind("↑↓", "speed", "up", "k", "+", "=")
	keySlower         = ui.Bind("", "", "down", "j", "-")
	keyStart          = ui.Bind("home", "start", "home", "0")
	keyFinish         = ui.Bind("end", "finish", "end", "$")
	keyAllKeys        = ui.Described(ui.KeyHelp, "more")
)

// Screen plays a replay.
type Screen struct {
	replay   *replay.Replay
	field    field
	seat     int       // of the board that is followed
	asOf     time.Time // when the field's moment was reached
	speed    float64
	paused   bool
	showKeys bool
}

// New makes a viewer at the start of a replay, that follows its owner.
func New(r *replay.Replay) *Screen {
	return &Screen{replay: r, field: newField(r), seat: r.Seat, speed: 1}
}

// Update implements ui.Screen.
func (s *Screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	if !s.paused && !s.asOf.IsZero() {
		s.field.seek(s.field.at + time.Duration(float64(env.Now.Sub(s.asOf))*s.speed))
	}
	s.asOf = env.Now
	switch {
	case ui.Pressed(msg, keyPlayOn):
		s.paused = true
		return s.playOn()
	case ui.Pressed(msg, review.Key):
		s.paused = true
		return ui.Push{Screen: review.New(s.replay.For(s.seat))}
	case ui.Pressed(msg, keyNextPlayer):
		s.seat = s.field.nextTracked(s.seat, 1)
	case ui.Pressed(msg, keyPreviousPlayer):
		s.seat = s.field.nextTracked(s.seat, -1)
	case ui.Pressed(msg, keyShowKeys):
		s.showKeys = !s.showKeys
	case ui.Pressed(msg, keyAllKeys):
		s.paused = true
		return ui.Push{Screen: s.allKeys(env)}
	case ui.Pressed(msg, ui.KeyBack):
		return ui.Pop{}
	default:
		s.controlPlayback(msg)
	}
	return nil
}

// controlPlayback handles the keys that pause, seek and change the speed.
func (s *Screen) controlPlayback(msg tea.Msg) {
	field, playback := &s.field, s.field.boards[s.seat].playback
	switch {
	case ui.Pressed(msg, keyPause) && field.ended():
		field.seek(0)
		s.paused = false
	case ui.Pressed(msg, keyPause):
		s.paused = !s.paused
	case ui.Pressed(msg, keyRewind):
		field.seek(field.at - seekStep)
	case ui.Pressed(msg, keyForward):
		field.seek(field.at + seekStep)
	case ui.Pressed(msg, keyPreviousPiece):
		s.paused = true
		field.seek(playback.PreviousPiece(field.at))
	case ui.Pressed(msg, keyNextPiece):
		s.paused = true
		field.seek(max(playback.NextPiece(field.at), field.at))
	case ui.Pressed(msg, keyFaster):
		s.speed = min(s.speed*2, maxSpeed)
	case ui.Pressed(msg, keySlower):
		s.speed = max(s.speed/2, minSpeed)
	case ui.Pressed(msg, keyStart):
		field.seek(0)
	case ui.Pressed(msg, keyFinish):
		field.seek(field.length)
	}
}

// playOn starts a zen game from the board that is followed. A board that has
// topped out goes back to before its last piece, because zen would empty it.
func (s *Screen) playOn() ui.Request {
	playback := s.field.boards[s.seat].playback
	if game := playback.Game(); game.State() == engine.ToppedOut {
		s.field.seek(game.Now() - time.Millisecond)
	}
	return ui.PlayFrom{Setup: engine.Setup{Mode: engine.Zen, Start: playback.Game().Position()}}
}

// Keys implements ui.Screen.
func (s *Screen) Keys(*ui.Env) []key.Binding {
	keys := []key.Binding{keyPause, keyRewind, keyForward, keyFaster, keySlower}
	if len(s.field.boards) > 1 {
		keys = append(keys, keyNextPlayer, keyPreviousPlayer)
	}
	return append(keys, keyPlayOn, review.Key, keyPreviousPiece, keyNextPiece, keyShowKeys, keyStart, keyFinish, ui.KeyBack, keyAllKeys)
}

// allKeys is a card for the keys that the footer has no room for.
func (s *Screen) allKeys(env *ui.Env) ui.Screen {
	keys := slices.DeleteFunc(s.Keys(env), func(k key.Binding) bool { return k.Help().Key == "" || k.Help() == keyAllKeys.Help() })
	return &dialog.Card{Title: "Watching a replay", Text: help.Model{}.FullHelpView([][]key.Binding{keys})}
}
