package lobby

import (
	"slices"
	"strconv"
	"strings"

	"github.com/lolgrid/lolgrid/proto"
)

// The levels of the lobby's own bots.
const (
	maxBotLevel     = 5
	defaultBotLevel = 2
)

var botNames = strings.Fields("rex tux mog pip kit ada zip fig gus ivy jax lux moo nib oak puk")

func (l *Lobby) addBots(r *room, args string) refusal {
	level, wanted, ok := parseBots(args)
	switch most := l.config.Limits.Bots; {
	case !ok:
		return refusef("Type it as /bot LEVEL COUNT, with a level from 1 to %d and a count from 1.", maxBotLevel)
	case wanted > most-count(r.players, (*member).hired):
		return refusef("That is too many bots: a player can have %d.", most)
	case wanted > r.free():
		return refusef("That is too many bots: the room seats %d.", proto.MaxSeats)
	}
	if why := l.roomFor(wanted); why != "" {
		return why
	}
	for range wanted {
		l.hire(r, level)
	}
	return ""
}

func parseBots(args string) (level, wanted int, ok bool) {
	numbers := [...]int{defaultBotLevel, 1}
	for i, word := range strings.Fields(args) {
		number, err := strconv.Atoi(word)
		if err != nil || number < 1 || i == len(numbers) {
			return 0, 0, false
		}
		numbers[i] = number
	}
	return numbers[0], numbers[1], numbers[0] <= maxBotLevel
}

// hire seats a bot at once, so that it counts and is waited for while it starts.
func (l *Lobby) hire(r *room, level int) {
	l.lastBot++
	m := l.newMember()
	m.Bot, m.hosted, m.kind, m.room = l.lastBot, true, proto.Bot, r
	l.hired[m.Bot] = m
	l.christen(m, l.botName())
	l.sit(m, r)
	l.order(RunBot{m.Bot, m.name, level})
}

func (l *Lobby) botName() proto.Name {
	for try := 0; ; try++ {
		name := proto.Name(proto.BotMark + botNames[try%len(botNames)])
		if try >= len(botNames) {
			name = name.Numbered(l.random.IntN(try * try * try))
		}
		if !l.taken(name, 0) {
			return name
		}
	}
}

func (l *Lobby) removeBot(r *room, name string) refusal {
	bot := r.spareBot()
	if name != "" {
		bot = l.names[proto.Name(proto.BotMark+strings.TrimPrefix(strings.ToLower(name), proto.BotMark)).Key()]
	}
	if bot == nil || !bot.hired() || bot.room != r {
		return "This room has no such bot of the host's. For anyone else there is /kick."
	}
	l.drop(bot)
	return ""
}

// spareBot is the lobby's own bot that a room would miss least, or nil.
func (r *room) spareBot() (spare *member) {
	for _, m := range r.players {
		if m.hired() && (spare == nil || m.entry == nil || spare.entry != nil) {
			spare = m
		}
	}
	return spare
}

// dismissLonelyBots ends the lobby's own bots in a room that has no person, be
// it a watcher or a 2011 player who is away at the game.
func (l *Lobby) dismissLonelyBots(r *room) {
	if g := r.game; !slices.ContainsFunc(r.players, (*member).hired) || g != nil && g.hasVeteran() && l.now < g.endBy {
		return
	}
	for m := range r.members() {
		if m.person() {
			return
		}
	}
	for bot := r.spareBot(); bot != nil; bot = r.spareBot() {
		l.drop(bot)
	}
}
