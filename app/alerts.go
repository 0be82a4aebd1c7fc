package app

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

const (
	plainTitle = "lolgrid"
	// bellGap keeps other people from ringing a terminal's bell without a break.
	bellGap = 3 * time.Second
)

// alerts rings the bell and changes the window's title, for a player who waits in another window.
type alerts struct {
	event  string // shown in the title until the player is back
	bells  int
	rangAt time.Time

	// The lobby as it was last seen.
	lobby               *client.View
	revision, chatCount int
	room                string
	people              []proto.Name
	starting            bool
	invitation          string
}

// update reports whether the bell rings now.
func (a *alerts) update(now time.Time, l *lobbySession, enabled bool) bool {
	if l == nil || l.Lobby == a.lobby && l.Lobby.Revision == a.revision {
		return false
	}
	event := a.observe(l.Lobby)
	if event == "" || !enabled {
		return false
	}
	a.event = event
	if now.Sub(a.rangAt) < bellGap {
		return false
	}
	a.rangAt = now
	a.bells++
	return true
}

// observe returns what has happened that is worth an alert, if anything.
func (a *alerts) observe(lobby *client.View) (event string) {
	sameRoom := lobby == a.lobby && lobby.Room.Name == a.room
	var people []proto.Name
	for _, seat := range lobby.Room.Seats {
		if isOtherPerson(lobby)(seat) {
			people = append(people, seat.Name)
		}
	}
	if at := slices.IndexFunc(people, func(name proto.Name) bool { return !slices.Contains(a.people, name) }); sameRoom && at >= 0 {
		event = draw.Name(people[at]) + " is here"
	}
	if sameRoom && lobby.ChatCount != a.chatCount && len(lobby.Chat) > 0 {
		if chat := lobby.Chat[len(lobby.Chat)-1]; chat.From != lobby.Name && chat.From != proto.HostName && mentions(chat.Text, lobby.Name) {
			event = draw.Name(chat.From) + " mentioned you"
		}
	}
	seat, _ := lobby.Seat(lobby.Name)
	starting := len(people) > 0 && (seat.Status == proto.Playing || lobby.Room.Countdown > 0 && seat.Status == proto.Waiting)
	if starting && !a.starting {
		event = "a game is starting"
	}
	invitation := ""
	if lobby.Invitation.Seconds > 0 {
		invitation = lobby.Invitation.Room
	}
	if invitation != "" && invitation != a.invitation {
		event = invitationText(lobby.Invitation)
	}
	a.lobby, a.revision, a.chatCount, a.room = lobby, lobby.Revision, lobby.ChatCount, lobby.Room.Name
	a.people, a.starting, a.invitation = people, starting, invitation
	return event
}

// mentions reports whether a text holds a name as a word of its own, in any letter case.
func mentions(text string, name proto.Name) bool {
	text, word := strings.ToLower(text), strings.ToLower(string(name))
	if !strings.Contains(text, word) {
		return false
	}
	found, _ := regexp.MatchString(`(^|[^\pL\pN])`+regexp.QuoteMeta(word)+`($|[^\pL\pN])`, text)
	return found
}

func (a *alerts) title() string {
	if a.event == "" {
		return plainTitle
	}
	return "* " + a.event + " - " + plainTitle
}
