package room

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// status says what the room is waiting for.
func status(lobby *client.View) draw.Span {
	room := &lobby.Room
	text := "waiting for " + ui.PlayerName(lobby, room.Master) + " to start"
	switch unready := notReady(lobby); {
	case room.Playing:
		text = "a game is on"
	case room.Countdown > 0:
		return draw.Span{Text: "Next game in " + strconv.Itoa(room.Countdown), Style: theme.Bright}
	case room.Master == "" && room.Kind == proto.CustomRoom:
		text = "nobody has a seat"
	case lobby.Present() <= 1 && room.Kind == proto.RankedRoom:
		text = "waiting for the rival"
	case lobby.Present() <= 1 && room.Kind == proto.OnlineRoom:
		text = "waiting for somebody to come"
	case lobby.Present() <= 1:
		text = "nobody else is here yet"
	case lobby.Level >= 2 && len(unready) > 2:
		text = fmt.Sprintf("waiting for %d players to be ready", len(unready))
	case lobby.Level >= 2 && len(unready) > 0 && people(lobby) > 1:
		text = "waiting for " + strings.Join(unready, " and ") + " to be ready"
	case room.Kind != proto.CustomRoom:
		text = "waiting for somebody to come back"
	case lobby.IsMaster():
		text = "start when you like"
	}
	return draw.Span{Text: text, Style: theme.Plain}
}

// notReady names those whom a countdown waits for.
func notReady(lobby *client.View) (names []string) {
	for i := range lobby.Room.Seats {
		switch seat := &lobby.Room.Seats[i]; {
		case seat.Kind != proto.Person || seat.Status == proto.Gone || seat.Presence != proto.Here:
		case seat.Name == lobby.Name:
			names = append(names, "you")
		default:
			names = append(names, seatName(seat))
		}
	}
	return names
}

// settings sums up how the room plays.
func settings(room *proto.Room) string {
	parts := []string{rulesName(room.Rules) + " rules"}
	if room.FirstTo > 0 {
		parts = append(parts, firstTo(room.FirstTo))
	}
	if room.Teams > 0 {
		parts = append(parts, ui.Count(room.Teams, "team"))
	}
	if room.Watchers > 0 {
		parts = append(parts, strconv.Itoa(room.Watchers)+" watching")
	}
	return strings.Join(parts, " · ")
}
