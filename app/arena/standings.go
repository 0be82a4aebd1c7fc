package arena

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// Standings lists the players of a game by place. Without its field, they are what
// the room remembers of its last game.
func Standings(lobby *client.View, field *player.Field) []draw.Standing {
	var standings []draw.Standing
	if field == nil {
		for at, seat := range lobby.Room.Seats {
			if seat.Place > 0 {
				standings = append(slices.Grow(standings, len(lobby.Room.Seats)-at), seatStanding(lobby, seat))
			}
		}
	} else {
		standings = make([]draw.Standing, 0, len(field.Players))
		for seat := range field.Players {
			standings = append(standings, fieldStanding(lobby, field, seat))
		}
	}
	slices.SortStableFunc(standings, func(a, b draw.Standing) int {
		return cmp.Compare(cmp.Or(a.Place, math.MaxInt), cmp.Or(b.Place, math.MaxInt))
	})
	return standings
}

func seatStanding(lobby *client.View, seat proto.Seat) draw.Standing {
	s := draw.Standing{
		Name: ui.ShownName(seat.Name, seat.Kind == proto.Bot), Team: seat.Team, Own: seat.Name == lobby.Name,
		Place: cmp.Or(duelPlace(&lobby.Room, seat.Name), seat.Place),
		KOs:   seat.KOs, Sent: seat.Sent, APM: seat.APM, Rating: seat.Rating, RatingChange: seat.RatingChange,
	}
	if seat.Name == "" || seat.Kind == proto.Classic2011 {
		s.Sent = -1
	}
	if s.APM == 0 && s.Sent != 0 {
		s.APM = -1
	}
	return s
}

// duelPlace is a player's place in a ranked duel that has ended, or 0. After a forfeit,
// the champion need not have won the last game.
func duelPlace(room *proto.Room, name proto.Name) int {
	switch {
	case room.Kind != proto.RankedRoom || room.Champion == "":
		return 0
	case name == room.Champion:
		return 1
	}
	return 2
}

// fieldStanding starts from the seat, because an older lobby reports places and knock-outs only there.
func fieldStanding(lobby *client.View, field *player.Field, at int) draw.Standing {
	c := field.Players[at]
	seat, _ := lobby.Seat(c.Name)
	s := seatStanding(lobby, seat)
	s.Name, s.Team, s.Own, s.KOs = Name(c), c.Team, at == field.Own, max(s.KOs, field.KOs(at))
	s.Place = cmp.Or(duelPlace(&lobby.Room, c.Name), c.Place, s.Place)
	if game := c.Game(); game != nil {
		figures := FiguresOf(game)
		s.Sent, s.APM = figures.Sent, int(math.Round(figures.APM))
	}
	return s
}

// Score says who is the champion of the room's match, or else how the player's side
// and the leaders stand. It is empty if the room plays no match.
func Score(lobby *client.View) string {
	const shown = 4
	room := &lobby.Room
	side := func(seat proto.Seat) string {
		if seat.Team > 0 {
			return fmt.Sprint("team ", seat.Team)
		}
		return ui.PlayerName(lobby, seat.Name)
	}
	if room.FirstTo == 0 {
		return ""
	}
	if room.Champion != "" {
		champion, _ := lobby.Seat(room.Champion)
		champion.Name = room.Champion
		return "★ " + side(champion) + " wins the match ★"
	}
	seats := slices.Clone(room.Seats)
	slices.SortStableFunc(seats, func(a, b proto.Seat) int { return cmp.Compare(b.Score, a.Score) })
	if own, seated := ui.OwnSeat(lobby); seated { // first, as the player's board is on the left of a duel
		seats = slices.Insert(seats, 0, own)
	}
	var sides, scores []string
	for _, seat := range seats {
		if name := side(seat); len(sides) < shown && !slices.Contains(sides, name) {
			sides, scores = append(sides, name), append(scores, name+" "+wins(seat.Score, room.FirstTo))
		}
	}
	return strings.Join(scores, "   ")
}

// wins has a dot for each win that a short match needs, so that it is not taken for a team's number.
func wins(score, needed int) string {
	const mostDots = 5
	if needed > mostDots || score < 0 || score > needed {
		return fmt.Sprintf("(%d of %d)", score, needed)
	}
	return strings.Repeat("●", score) + strings.Repeat("○", needed-score)
}
