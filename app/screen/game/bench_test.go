package game_test

import (
	"fmt"
	"testing"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/game"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// BenchmarkKey measures a key, its frame and the bytes for a terminal, in games of several sizes.
func BenchmarkKey(b *testing.B) {
	for _, players := range []int{2, 4, proto.MaxSeats} {
		p, now := playerAmongBots(b, players-1)
		for _, window := range []draw.Rect{draw.At(0, 0, 80, 24), draw.At(0, 0, 160, 50)} {
			b.Run(fmt.Sprintf("%d players/%dx%d", players, window.Dx(), window.Dy()), func(b *testing.B) {
				env := &ui.Env{Now: now, Settings: profile.Defaults()}
				env.Settings.HintsDone = true
				screen := game.New(env, ui.Session{Kind: ui.AgainstBots, Lobby: p.Lobby(), Player: p}, p.Round())
				f := newFrame(now)
				var (
					painter canvas.Painter
					out     []byte
				)
				b.ReportAllocs()
				for b.Loop() {
					p.Step(now, player.Tap(engine.TurnRight))
					screen.Update(env, ui.RefreshMsg{})
					f.Canvas.Reset(window.Dx(), window.Dy())
					f.Cache.NextFrame()
					screen.Draw(env, f)
					out = painter.Paint(out[:0], f.Canvas, f.Look.Palette)
				}
				if !p.Round().Running() {
					b.Fatal("the game has ended")
				}
			})
		}
	}
}
