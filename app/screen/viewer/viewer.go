// Package viewer is the screen that plays a replay.
package viewer

import (
	"context"
	"fmt"
	"sort"
	"strings"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	seekStep      = 5 * time.Second
	shortestFrame = time.Second / 60
	minSpeed      = 0.25
	maxSpeed      = 16
)

var (
	keyPause   = ui.Bind("space", "pause", "space", "p", "enter")
	keyRewind  = ui.Bind("←→", "seek", "left", "h")
	keyForward = ui.Bind("", "", "right", "l")
	keyFaster  = ui.Bind("↑↓", "speed", "up", "k", "+", "=")
	keySlower  = ui.Bind("", "", "down", "j", "-")
	keyStart   = ui.Bind("home", "start", "home", "0")
	keyFinish  = ui.Bind("end", "finish", "end", "$")
)

// Screen plays a replay.
type Screen struct {
	replay   *replay.Replay
	playback *replay.Playback
	position time.Duration
	asOf     time.Time // when the position was reached
	speed    float64
	paused   bool
}

// New makes a viewer at the start of a replay.
func New(r *replay.Replay) *Screen {
	return &Screen{replay: r, playback: replay.NewPlayback(r), speed: 1}
}

// Load is the command that finds a replay. Its result is a *replay.Replay.
func Load(from ui.Replays, id string) ui.Request {
	return ui.Command{Failure: "Cannot open the replay", Run: func(ctx context.Context) (tea.Msg, error) { return from.Replay(ctx, id) }}
}

// Update implements ui.Screen.
func (s *Screen) Update(env *ui.Env, msg tea.Msg) ui.Request {
	if !s.paused && !s.asOf.IsZero() {
		s.seek(s.position + time.Duration(float64(env.Now.Sub(s.asOf))*s.speed))
	}
	s.asOf = env.Now
	switch {
	case ui.Pressed(msg, keyPause) && s.ended():
		s.seek(0)
		s.paused = false
	case ui.Pressed(msg, keyPause):
		s.paused = !s.paused
	case ui.Pressed(msg, keyRewind):
		s.seek(s.position - seekStep)
	case ui.Pressed(msg, keyForward):
		s.seek(s.position + seekStep)
	case ui.Pressed(msg, keyFaster):
		s.speed = min(s.speed*2, maxSpeed)
	case ui.Pressed(msg, keySlower):
		s.speed = max(s.speed/2, minSpeed)
	case ui.Pressed(msg, keyStart):
		s.seek(0)
	case ui.Pressed(msg, keyFinish):
		s.seek(s.replay.Length)
	case ui.Pressed(msg, ui.KeyBack):
		return ui.Pop{}
	}
	return nil
}

func (s *Screen) seek(to time.Duration) {
	s.position = max(min(to, s.replay.Length), 0)
	s.playback.Seek(s.position)
}

func (s *Screen) ended() bool { return s.position == s.replay.Length }

// Keys implements ui.Screen.
func (*Screen) Keys(*ui.Env) []key.Binding {
	return []key.Binding{keyPause, keyRewind, keyForward, keyFaster, keySlower, keyStart, keyFinish, ui.KeyBack, ui.KeyHelp}
}

// Draw implements ui.Screen.
func (s *Screen) Draw(_ *ui.Env, f *draw.Frame) {
	at, game := s.position, s.playback.Game()
	arena, paceAsOf := draw.Arena{Game: game}, at.Truncate(time.Second)
	switch {
	case s.ended():
		paceAsOf = at
		arena.Callouts = []draw.Span{{Text: "TEH END", Style: theme.Title}, {Text: ui.Stopwatch(at), Style: theme.Strong}}
	case s.paused:
		arena.Callouts = []draw.Span{{Text: "PAUSED", Style: theme.Title}}
	default:
		f.Before(f.Now.Add(max(time.Duration(float64(s.nextChange()-at)/s.speed), shortestFrame)))
	}
	arena.Figures = ui.AppendFigures(nil, game, paceAsOf)
	f.Arena(&arena)

	left := f.Header(game.Mode().String()+" · "+draw.Name(proto.Name(s.replay.Name))) + 2
	right := f.Right(f.Window().Dx()-1, 0, fmt.Sprintf("%g× %s / %s", s.speed, ui.Clock(at), ui.Clock(s.replay.Length)), theme.Strong) - 2
	if width := right - left; width > 0 {
		done := int(float64(width) * float64(at+1) / float64(s.replay.Length+1))
		f.Text(f.Text(left, 0, strings.Repeat("━", done), theme.Title), 0, strings.Repeat("─", width-done), theme.Border)
	}
}

// nextChange is the next input, fall or second on the clock.
func (s *Screen) nextChange() time.Duration {
	inputs := s.replay.Inputs
	next := min(s.position.Truncate(time.Second)+time.Second, s.playback.Game().Deadline(), s.replay.Length)
	if i := sort.Search(len(inputs), func(i int) bool { return inputs[i].At > s.position }); i < len(inputs) {
		next = min(next, inputs[i].At)
	}
	return next
}
