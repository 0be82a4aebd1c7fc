// Package command reads chat commands, such as "/bot 3 2", into the same typed
// requests that lolgrid clients send. The lobby decides whether to grant them.
package command

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
)

const defaultBotLevel = 2

var ratingsBoard = record.Board{Ratings: true}.String()

// Speaker is who typed a command.
type Speaker struct {
	Admin bool
	Room  string // empty if they are in none
}

// role is who a command is for, as /help shows it.
type role string

const (
	anyone role = ""
	master role = " (master)"
	admin  role = " (admin)"
)

type command struct {
	name, args string // arguments in brackets may be left out
	role       role
	help       string
	parse      parser
}

// A parser returns nil if the arguments make no sense.
type parser func(args string, speaker Speaker) proto.Message

var commands = []command{
	{"help", "", anyone, "list these commands", always(Help{})},
	{"rooms", "", anyone, "list the public rooms", always(Rooms{})},
	{"join", "ROOM", anyone, "play in a room, opening it if need be", join(proto.Play)},
	{"watch", "[ROOM]", anyone, "give up your seat and watch", join(proto.Watch)},
	{"play", "", anyone, "take a seat in the room that you are watching", join(proto.Play)},
	{"private", "", anyone, "open a room that takes a code to join", always(proto.Join{Intent: proto.CreatePrivate})},
	{"ready", "", anyone, "say that you are ready for the next game", always(proto.SetPresence{Presence: proto.Ready})},
	{"away", "", anyone, "sit out until you are /ready", always(proto.SetPresence{Presence: proto.Away})},
	{"duel", "", anyone, "join the queue for a ranked duel, or leave it", always(Duel{})},
	{"challenge", "NAME", anyone, "ask a player for a ranked duel", named(func(n proto.Name) proto.Challenge { return proto.Challenge{Name: n} })},
	{"team", "[NAME] N", anyone, "join team N; the master can name another player", setTeam},
	{"mute", "NAME", anyone, "stop hearing a player", named(func(n proto.Name) proto.Mute { return proto.Mute{Name: n, Muted: true} })},
	{"unmute", "NAME", anyone, "hear them again", named(func(n proto.Name) proto.Mute { return proto.Mute{Name: n} })},
	{"bot", "[LEVEL] [COUNT]", master, fmt.Sprintf("add bots, of level %d to %d", bot.MinLevel, bot.MaxLevel), addBots},
	{"unbot", "[NAME]", master, "remove a bot", named(func(n proto.Name) proto.RemoveBot { return proto.RemoveBot{Name: n} })},
	{"rules", strings.Join(ringModes(), "|"), master, "choose the rules", setRules},
	{"first", "N", master, "play until somebody has N wins; 0 for no end", numbered[FirstTo]},
	{"teams", "N", master, "play in N teams; 0 for none", numbered[Teams]},
	{"handicap", "NAME PERCENT", master, "spare a player that share of the lines sent to them", setHandicap},
	{"kick", "NAME", master, "send a player away", named(func(n proto.Name) proto.Kick { return proto.Kick{Name: n} })},
	{"who", "[TEXT]", admin, "list the players whose name holds the text", named(func(n proto.Name) Who { return Who{string(n)} })},
	{"silence", "NAME", admin, "stop a player's chat, or allow it again", named(func(n proto.Name) Silence { return Silence{n} })},
	{"ban", "NAME", admin, "keep out a player's account, and their address if they are here", named(func(n proto.Name) Ban { return Ban{n} })},
	{"unban", "NAME", admin, "lift the ban made under that name", named(func(n proto.Name) Unban { return Unban{n} })},
	{"strike", "BOARD NAME", admin, "take a row off a leaderboard, such as " + ratingsBoard + " or " + engine.Sprint.String(), strike},
}

// Parse reads a line of chat. A line that is no command gives nil and no error.
// An error is a sentence for the speaker.
func Parse(text string, speaker Speaker) (proto.Message, error) {
	line, isCommand := strings.CutPrefix(strings.TrimSpace(text), "/")
	if !isCommand {
		return nil, nil
	}
	name, args, _ := strings.Cut(line, " ")
	args = strings.TrimSpace(args)
	for _, c := range commands {
		if !strings.EqualFold(c.name, name) || !c.shownTo(speaker) {
			continue
		}
		if request := c.parse(args, speaker); request != nil && c.takes(args) {
			return request, nil
		}
		return nil, room.Denyf("Type it as: %s (%s)", c.usage(), c.help)
	}
	return nil, room.Denyf("There is no command %.32q. /help lists them.", "/"+name)
}

// List describes the commands that the speaker can see, one to a line.
func List(speaker Speaker) (lines []string) {
	for _, c := range commands {
		if c.shownTo(speaker) {
			lines = append(lines, c.usage()+": "+c.help+string(c.role))
		}
	}
	return lines
}

func (c command) usage() string { return strings.TrimSpace("/" + c.name + " " + c.args) }

func (c command) shownTo(speaker Speaker) bool { return c.role != admin || speaker.Admin }

func (c command) takes(args string) bool {
	return strings.HasPrefix(c.args, "[") || (args == "") == (c.args == "")
}

func always(request proto.Message) parser {
	return func(string, Speaker) proto.Message { return request }
}

func named[M proto.Message](request func(proto.Name) M) parser {
	return func(args string, _ Speaker) proto.Message { return request(proto.Name(args)) }
}

func numbered[M interface {
	~int
	proto.Message
}](args string, _ Speaker) proto.Message {
	name, number, ok := nameAndNumber(args)
	if !ok || name != "" {
		return nil
	}
	return M(number)
}

// nameAndNumber takes the number from the end, because a name may hold spaces.
func nameAndNumber(args string) (name proto.Name, number int, ok bool) {
	at := strings.LastIndexByte(args, ' ') + 1
	number, err := strconv.Atoi(args[at:])
	return proto.Name(strings.TrimSpace(args[:at])), number, err == nil && number >= 0
}

func setTeam(args string, _ Speaker) proto.Message {
	name, team, ok := nameAndNumber(args)
	if !ok {
		return nil
	}
	return proto.SetTeam{Name: name, Team: team}
}

func setHandicap(args string, _ Speaker) proto.Message {
	name, percent, ok := nameAndNumber(strings.TrimSpace(strings.TrimSuffix(args, "%")))
	if !ok || name == "" {
		return nil
	}
	return proto.SetHandicap{Name: name, Percent: percent}
}

// join is about the speaker's own room unless it names another.
func join(intent proto.Intent) parser {
	return func(name string, speaker Speaker) proto.Message {
		return proto.Join{Intent: intent, Room: cmp.Or(name, speaker.Room)}
	}
}

func addBots(args string, _ Speaker) proto.Message {
	numbers := [...]int{defaultBotLevel, 1}
	for i, word := range strings.Fields(args) {
		number, err := strconv.Atoi(word)
		if err != nil || number < 1 || i == len(numbers) {
			return nil
		}
		numbers[i] = number
	}
	return proto.AddBots{Level: numbers[0], Count: numbers[1]}
}

func ringModes() (names []string) {
	for _, mode := range engine.Modes() {
		if mode.Info().Offered && !mode.Solo() {
			names = append(names, mode.String())
		}
	}
	return names
}

func setRules(name string, _ Speaker) proto.Message {
	mode, ok := engine.ModeByName(name)
	if !ok || mode.Solo() {
		return nil
	}
	return proto.SetRules{Rules: proto.Rules(mode.Info().Wire)}
}

func strike(args string, _ Speaker) proto.Message {
	board, name, _ := strings.Cut(args, " ")
	request := Strike{Name: proto.Name(strings.TrimSpace(name))}
	mode, isMode := engine.ModeByName(board)
	switch {
	case request.Name == "":
		return nil
	case strings.EqualFold(board, ratingsBoard):
		request.Board.Ratings = true
	case isMode && mode.Info().Leaderboard:
		request.Board.Mode = mode
	default:
		return nil
	}
	return request
}
