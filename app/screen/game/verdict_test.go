package game_test

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/actors/link"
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
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

func TestTheResultSaysWhatBecameOfThePlayer(t *testing.T) {
	for want, change := range map[string]func(own *player.Competitor){
		"Your place is still to come": func(*player.Competitor) {},
		"Your clock ran slow.":        func(own *player.Competitor) { own.Failure = "Your clock ran slow." },
		"Your team plays on":          func(own *player.Competitor) { own.Team = 2 },
		"Your team came 3rd":          func(own *player.Competitor) { own.Team, own.Place = 2, 3 },
		"not your own win":            func(own *player.Competitor) { own.Team, own.Place = 2, 1 },
		"UR TEAM WINS!":               func(own *player.Competitor) { own.Team, own.Place, own.Won = 2, 1, true },
	} {
		synctest.Test(t, func(t *testing.T) {
			p, now := playerAmongBots(t, 3)
			env := &ui.Env{Now: now, Settings: profile.Defaults()}
			screen := game.New(env, ui.Session{Kind: ui.Joined, Lobby: p.Lobby(), Player: p}, p.Round())
			p.Step(now, player.Resign{})
			result := game.NewResult(env, screen)
			change(p.Field().Players[p.Field().Own])
			result.Update(env, ui.RefreshMsg{})

			f := newFrame(now)
			f.Canvas.Reset(80, 24)
			result.Draw(env, f)
			if got := ansi.Strip(f.Canvas.String(f.Look.Palette)); !strings.Contains(got, want) {
				t.Errorf("no %q in\n%s", want, got)
			}
		})
	}
}

func newFrame(now time.Time) *draw.Frame {
	return &draw.Frame{Canvas: new(canvas.Canvas), Look: theme.For(profile.Neon, colorprofile.TrueColor, theme.Dark), Cache: new(draw.Cache), Now: now}
}

// playerAmongBots plays a game for two seconds, and then ends its lobby, so that time can stand still.
func playerAmongBots(tb testing.TB, bots int) (*player.Player, time.Time) {
	tb.Helper()
	limits := lobby.DefaultLimits
	limits.Bots = bots
	host := server.Start(server.Config{Limits: limits})
	defer host.Close()
	inbox, done := make(chan player.Msg), make(chan struct{})
	connections := player.Connect(host.Admit(lobby.Visitor{}), link.KeepGoroutine, func(msg player.Msg) {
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
	playUntil(func() bool { return p.Round() != nil && p.Round().Game().Now() > 2*time.Second }, player.Start{})
	return p, now
}
