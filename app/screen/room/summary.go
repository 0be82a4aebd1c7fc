package room

import (
	"slices"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// lastGame keeps the standings of the room's last game, because chat asks for many frames
// in which they are the same.
type lastGame struct {
	standings []draw.Standing
	seats     []proto.Seat // as they were when the standings were worked out
}

func (g *lastGame) refresh(lobby *client.View, field *player.Field, fieldChanged bool) {
	if lobby.Room.Playing {
		*g = lastGame{}
	} else if fieldChanged || !slices.Equal(g.seats, lobby.Room.Seats) {
		*g = lastGame{arena.Standings(lobby, field), slices.Clone(lobby.Room.Seats)}
	}
}

// drawSummary shows how the last game ended, or else who will play the first. The top of
// its frame says what the room waits for, and the bottom has the score.
func (s *Screen) drawSummary(f *draw.Frame, box draw.Rect) {
	lobby, room, waitingFor := s.lobby, &s.lobby.Room, status(s.lobby)
	border := theme.Border
	if room.Countdown > 0 {
		border = theme.Bright
	}
	area := f.Box(box, border, waitingFor.Text, waitingFor.Style)
	alone := lobby.Present() <= 1
	if !alone || room.Champion != "" {
		f.Label(box, area.Max.Y, arena.Score(lobby), theme.Bright)
	}
	if room.Unrated != "" && !alone {
		area.Max.Y--
		f.Centre(area, area.Max.Y, proto.Clean(room.Unrated), theme.Quiet)
	}
	if box.Dy() == maxSummaryRows {
		area.Min.Y++
	}
	area = draw.Centred(area, area.Dx()-2, area.Dy())
	if standings := s.lastGame.standings; len(standings) > 1 && standings[0].Place > 0 && !room.Stopped {
		draw.Podium(f, area, standings)
		return
	}
	area.Min.Y += area.Dy() % 2 // an odd row keeps the ears off the frame
	draw.LineUp(f, area, max(len(room.Seats), 2), s.roster.index(lobby), func(at int) draw.Avatar {
		if at >= len(room.Seats) {
			return draw.Avatar{Name: "empty seat", Absent: true}
		}
		seat := &room.Seats[at]
		return draw.Avatar{Name: seatName(seat), Team: seat.Team, Own: seat.Name == lobby.Name, Absent: isAbsent(seat), Note: state(lobby, seat)}
	})
}
