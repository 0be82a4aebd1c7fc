package ui

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// SessionKind is what the player came for.
type SessionKind uint8

// The kinds of session.
const (
	Solo        SessionKind = iota // no lobby
	AgainstBots                    // a private room that nobody is invited to
	Joined
	QuickMatch // with whoever is waiting
	Hosting    // leaving stops the host
)

// QuickPlayBots is how many bots a player gets without choosing.
const QuickPlayBots = 3

// Session is what the game and room screens know of the player's stay in a
// lobby, or of a game alone.
type Session struct {
	Kind   SessionKind
	Lobby  *client.View               // nil in a solo game; kept up to date by the player
	Direct bool                       // neighbours call this computer, and not through the lobby's host
	Invite func(room string) []string // commands that bring a friend; may be nil

	Player   FieldSource   // nil in a solo game
	From     *engine.Setup // set in a game that PlayFrom started
	Unranked string        // why a host will not rank this solo game, if that is known at its start
}

// FieldSource is what screens may read of a [player.Player].
type FieldSource interface{ Field() *player.Field }

// Field is every board of the room's running or last game; nil if there is none.
func (s Session) Field() *player.Field {
	if s.Player == nil {
		return nil
	}
	return s.Player.Field()
}

// WithPeople reports whether other people can be in the room.
func (s Session) WithPeople() bool { return s.Kind != Solo && s.Kind != AgainstBots }

// OwnSeat finds none for a watcher, even one whose place in the last game is still listed.
func OwnSeat(lobby *client.View) (proto.Seat, bool) {
	seat, listed := lobby.Seat(lobby.Name)
	return seat, listed && seat.Status != proto.Gone
}

// PlayerName is how a player in a room is shown.
func PlayerName(lobby *client.View, name proto.Name) string {
	seat, _ := lobby.Seat(name)
	return ShownName(name, seat.Kind == proto.Bot)
}

// ShownName is a name that is safe to draw. A bot is always shown as one.
func ShownName(name proto.Name, isBot bool) string {
	shown := draw.Name(name)
	if isBot && !strings.HasPrefix(shown, proto.BotMark) {
		return proto.BotMark + shown
	}
	return shown
}

// RoomTitle keeps a private room's code out of headers, and so out of screenshots.
func RoomTitle(room proto.Room) string {
	switch {
	case room.Private:
		return "private"
	case room.Kind == proto.RankedRoom:
		return "ranked duel"
	case room.Kind == proto.OnlineRoom:
		return "online"
	}
	return proto.Clean(room.Name)
}

// Speaker is what a player's line of chat starts with. A name that could pass for
// the lobby's mark, or for another name and its colon, is put in brackets.
func Speaker(lobby *client.View, name proto.Name) string {
	shown := PlayerName(lobby, name)
	first, _ := utf8.DecodeRuneInString(shown)
	if (unicode.IsLetter(first) || unicode.IsDigit(first)) && !strings.Contains(shown, ": ") {
		return shown + ":"
	}
	return "<" + shown + ">:"
}
