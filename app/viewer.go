package app

import (
	"fmt"
	"sort"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	seekStep      = 5 * time.Second
	shortestFrame = time.Second / 60
	minSpeed      = 0.25
	maxSpeed      = 16
)

// viewerScreen plays a replay. Its position is derived from the last time that
// the watcher changed anything.
type viewerScreen struct {
	m        *Model
	replay   *replay.Replay
	playback *replay.Playback
	from     time.Duration
	since    time.Time
	speed    float64
	paused   bool
}

func newViewer(m *Model, r *replay.Replay) *viewerScreen {
	return &viewerScreen{m: m, replay: r, playback: replay.NewPlayback(r), since: m.now, speed: 1}
}

func (s *viewerScreen) position() time.Duration {
	if s.paused {
		return s.from
	}
	return min(s.from+time.Duration(float64(s.m.now.Sub(s.since))*s.speed), s.replay.Length)
}

func (s *viewerScreen) seek(to time.Duration) {
	s.from, s.since = max(min(to, s.replay.Length), 0), s.m.now
}

func (s *viewerScreen) setSpeed(speed float64) {
	s.seek(s.position())
	s.speed = max(min(speed, maxSpeed), minSpeed)
}

func (s *viewerScreen) toggle() {
	if s.seek(s.position()); s.from == s.replay.Length {
		s.from, s.paused = 0, false
	} else {
		s.paused = !s.paused
	}
}

func (s *viewerScreen) keys() []binding {
	return s.m.exits([]binding{
		bind("space p enter", "space", "pause", s.toggle),
		bind("left h", "←→", "seek", func() { s.seek(s.position() - seekStep) }),
		bind("right l", "", "", func() { s.seek(s.position() + seekStep) }),
		bind("up k + =", "↑↓", "speed", func() { s.setSpeed(s.speed * 2) }),
		bind("down j -", "", "", func() { s.setSpeed(s.speed / 2) }),
		bind("home 0", "home", "start", func() { s.seek(0) }),
		bind("end $", "end", "finish", func() { s.seek(s.replay.Length) }),
	}, "back", s.m.pop)
}

func (s *viewerScreen) draw(f *draw.Frame) {
	at := s.position()
	s.playback.Seek(at)
	game := s.playback.Game()
	arena := draw.Arena{Game: game, Figures: appendFigures(nil, game, at.Truncate(time.Second))}
	switch {
	case at == s.replay.Length:
		arena.Figures = appendFigures(nil, game, at)
		arena.Callouts = []draw.Span{{Text: "TEH END", Style: theme.Title}, {Text: stopwatch(at), Style: theme.Strong}}
	case s.paused:
		arena.Callouts = []draw.Span{{Text: "PAUSED", Style: theme.Title}}
	default:
		f.Before(f.Now.Add(max(time.Duration(float64(s.nextChange(at)-at)/s.speed), shortestFrame)))
	}
	f.Arena(&arena)

	left := f.Header(game.Mode().String()+" · "+draw.Name(proto.Name(s.replay.Name))) + 2
	right := f.Right(f.Window().Dx()-1, 0, fmt.Sprintf("%g× %s / %s", s.speed, clock(at), clock(s.replay.Length)), theme.Strong) - 2
	if width := right - left; width > 0 {
		done := int(float64(width) * float64(at+1) / float64(s.replay.Length+1))
		f.Text(f.Text(left, 0, strings.Repeat("━", done), theme.Title), 0, strings.Repeat("─", width-done), theme.Border)
	}
}

// nextChange is the next input, fall or second on the clock.
func (s *viewerScreen) nextChange(after time.Duration) time.Duration {
	inputs := s.replay.Inputs
	next := min(after.Truncate(time.Second)+time.Second, s.playback.Game().Deadline(), s.replay.Length)
	if i := sort.Search(len(inputs), func(i int) bool { return inputs[i].At > after }); i < len(inputs) {
		next = min(next, inputs[i].At)
	}
	return next
}
