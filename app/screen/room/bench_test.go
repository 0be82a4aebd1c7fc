package room_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/room"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// BenchmarkFrame measures a frame of a room between games, and the search for what has changed in it.
func BenchmarkFrame(b *testing.B) {
	for _, c := range []struct {
		players int
		played  bool
	}{{4, false}, {4, true}, {proto.MaxSeats, false}, {proto.MaxSeats, true}} {
		lobby := &client.View{Name: "p0", Level: 2, Room: proto.Room{Name: "attic", Master: "p0"}}
		lobby.Room.Kind = proto.CustomRoom
		for seat := range c.players {
			lobby.Room.Seats = append(lobby.Room.Seats, proto.Seat{Name: proto.Name(fmt.Sprint("p", seat)), Kind: proto.Person})
			if c.played {
				lobby.Room.Seats[seat].Place = seat + 1
			}
		}
		for _, window := range []draw.Rect{draw.At(0, 0, 80, 24), draw.At(0, 0, 160, 50)} {
			b.Run(fmt.Sprintf("%d players/played %t/%dx%d", c.players, c.played, window.Dx(), window.Dy()), func(b *testing.B) {
				env, screen := &ui.Env{Window: window}, room.New(ui.Session{Kind: ui.Joined, Lobby: lobby})
				f := &draw.Frame{Canvas: new(canvas.Canvas), Look: theme.For(profile.Neon, colorprofile.ANSI256, theme.Dark), Cache: new(draw.Cache)}
				f.Now = time.Unix(1, 0)
				var (
					painter canvas.Painter
					out     []byte
				)
				b.ReportAllocs()
				for b.Loop() {
					screen.Update(env, ui.RefreshMsg{})
					f.Canvas.Reset(window.Dx(), window.Dy())
					f.Cache.NextFrame()
					screen.Draw(env, f)
					out = painter.Paint(out[:0], f.Canvas, f.Look.Palette)
				}
			})
		}
	}
}
