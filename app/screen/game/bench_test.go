package game_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/server"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/game"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// BenchmarkKey measures a key, its frame and the bytes for a terminal, in games of several sizes.
func BenchmarkKey(b *testing.B) {
	for _, players := range []int{2, 4, proto.MaxSeats} {
		p, now := playerAmongBots(b, players-1)
		for _, window := range []draw.Rect{draw.At(0, 0, 80, 24), draw.At(0, 0, 160, 50)} {
			b.Run(fmt.Sprintf("%d players/%dx%d", players, window.Dx(), window.Dy()), func(b *testing.B) {
				env := &ui.Env{Now: now, Settings: profile.Defaults()}
				env.Settings.HintsDone = true
				screen := game.New(env, ui.Session{Kind: ui.AgainstBots, Lobby: p.Lobby(), Players: p}, p.Match())
				f := &draw.Frame{Canvas: new(canvas.Canvas), Look: theme.For(profile.Neon, colorprofile.TrueColor, theme.Dark), Cache: new(draw.Cache), Now: now}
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
				if !p.Match().Running() {
					b.Fatal("the game has ended")
				}
			})
		}
	}
}

// playerAmongBots plays a game for two seconds, and then ends its lobby, so that time can stand still.
func playerAmongBots(b *testing.B, bots int) (*player.Player, time.Time) {
	b.Helper()
	limits := lobby.DefaultLimits
	limits.Bots = bots
	host := server.Start(server.Config{Limits: limits})
	defer host.Close()
	inbox, done := make(chan player.Msg), make(chan struct{})
	connections := player.Connect(host.Admit(lobby.Visitor{}), func(msg player.Msg) {
		select {
		case inbox <- msg:
		case <-done:
		}
	})
	defer connections.Close()
	defer close(done)

	now := time.Now()
	p := player.Join(now, player.Config{Config: client.Config{Name: "mia", Lobby: network.Lobby, Relayed: true}})
	playUntil := func(reached func() bool, msg player.Msg) {
		for {
			now = time.Now()
			effects, _ := p.Step(now, msg)
			connections.Do(effects)
			if reached() {
				return
			}
			select {
			case msg = <-inbox:
			case <-time.After(10 * time.Millisecond):
				msg = player.Tick{}
			}
		}
	}
	playUntil(func() bool { return p.Lobby().Room.Name != "" }, player.Tick{})
	playUntil(func() bool { return len(p.Lobby().Room.Seats) > bots }, player.Request{Message: proto.AddBots{Level: 5, Count: bots}})
	playUntil(func() bool { return p.Match() != nil && p.Match().Game().Now() > 2*time.Second }, player.Start{})
	return p, now
}
