package command

import (
	"strconv"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// These requests have no message of their own: on the wire, each is its chat command.
type (
	// Help lists the commands.
	Help struct{}
	// Rooms lists the public rooms, in words.
	Rooms struct{}
	// Duel joins the queue for ranked duels, or leaves it.
	Duel struct{}
	// FirstTo is proto.SetMatch for the number of wins alone.
	FirstTo int
	// Teams is proto.SetMatch for the number of teams alone.
	Teams int
	// Who lists the players whose name holds the text.
	Who struct{ Text string }
	// Silence stops a player's chat, or allows it again.
	Silence struct{ Name proto.Name }
	// Ban keeps out a player's account and address.
	Ban struct{ Name proto.Name }
	// Unban lifts the bans that were made under a name.
	Unban struct{ Name proto.Name }
	// Strike takes a player's row off a leaderboard.
	Strike struct {
		Board record.Board
		Name  proto.Name
	}
)

func (Help) Append(b []byte) []byte      { return say(b, "/help") }
func (Rooms) Append(b []byte) []byte     { return say(b, "/rooms") }
func (Duel) Append(b []byte) []byte      { return say(b, "/duel") }
func (r FirstTo) Append(b []byte) []byte { return say(b, "/first "+strconv.Itoa(int(r))) }
func (r Teams) Append(b []byte) []byte   { return say(b, "/teams "+strconv.Itoa(int(r))) }
func (r Who) Append(b []byte) []byte     { return say(b, "/who "+r.Text) }
func (r Silence) Append(b []byte) []byte { return say(b, "/silence "+string(r.Name)) }
func (r Ban) Append(b []byte) []byte     { return say(b, "/ban "+string(r.Name)) }
func (r Unban) Append(b []byte) []byte   { return say(b, "/unban "+string(r.Name)) }
func (r Strike) Append(b []byte) []byte {
	return say(b, "/strike "+r.Board.String()+" "+string(r.Name))
}

func say(b []byte, text string) []byte { return proto.Say{Text: text}.Append(b) }
