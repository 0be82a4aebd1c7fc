package room

import (
	"fmt"
	"slices"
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
	var text string
	switch unready, names := notReady(lobby); {
	case room.Playing:
		text = "a game is on"
	case room.Countdown > 0:
		return draw.Span{Text: "Next game in " + strconv.Itoa(room.Countdown), Style: theme.Bright}
	case room.Master == "" && room.Kind == proto.CustomRoom:
		text = "nobody has a seat"
	case rivalHasLeft(lobby):
		text = "the match is over"
	case lobby.Present() <= 1 && room.Kind == proto.RankedRoom:
		text = "waiting for the rival"
	case lobby.Present() <= 1 && room.Kind == proto.OnlineRoom:
		text = "waiting for somebody to come"
	case lobby.Present() <= 1:
		text = "nobody else is here yet"
	case lobby.Level >= 2 && unready > len(names):
		text = fmt.Sprintf("waiting for %d players to be ready", unready)
	case lobby.Level >= 2 && unready > 0 && people(lobby) > 1:
		text = "waiting for " + strings.Join(names, " and ") + " to be ready"
	case room.Kind != proto.CustomRoom:
		text = "waiting for somebody to come back"
	case lobby.IsMaster():
		text = "start when you like"
	default:
		text = "waiting for " + ui.PlayerName(lobby, room.Master) + " to start"
	}
	return draw.Span{Text: text, Style: theme.Plain}
}

// rivalHasLeft reports whether one player is left in a ranked duel that has ended.
func rivalHasLeft(lobby *client.View) bool {
	return lobby.Room.Kind == proto.RankedRoom && lobby.Room.Champion != "" && people(lobby) == 1
}

// notReady counts those whom a countdown waits for, and names the first two.
func notReady(lobby *client.View) (count int, names []string) {
	for i := range lobby.Room.Seats {
		seat := &lobby.Room.Seats[i]
		if seat.Kind != proto.Person || seat.Status == proto.Gone || seat.Presence != proto.Here {
			continue
		}
		switch count++; {
		case count > 2:
		case seat.Name == lobby.Name:
			names = slices.Insert(names, 0, "you")
		default:
			names = append(names, seatName(seat))
		}
	}
	return count, names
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
