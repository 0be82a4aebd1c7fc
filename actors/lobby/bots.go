package lobby

import (
	"cmp"
	"net/netip"
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
)

var botNames = strings.Fields("rex tux mog pip kit ada zip fig gus ivy jax lux moo nib oak puk")

// botPool adds and removes the bots that the host runs.
type botPool struct {
	*env
	members *registry
	rooms   *directory
}

// add seats all the bots or none. They are charged to the member's address until they end.
func (p *botPool) add(m *member, request proto.AddBots) error {
	level, seats := bot.Level(request.Level), m.room.Seats()
	free := proto.MaxSeats - len(seats)
	bots := slices.DeleteFunc(seats, func(seat room.Player) bool { return !seat.HostBot })
	switch most := p.config.Limits.Bots; {
	case level < bot.MinLevel || level > bot.MaxLevel || request.Count < 1:
		return room.Denyf("Bots take a level from %d to %d, and a count from 1.", bot.MinLevel, bot.MaxLevel)
	case request.Count > most-len(bots):
		return room.Denyf("That is too many bots: a player can have %d.", most)
	case request.Count > free:
		return room.Denyf("That is too many bots: the room seats %d.", proto.MaxSeats)
	}
	if err := cmp.Or(p.members.bots.check(m.subscriber, request.Count), p.members.checkCapacity(netip.Prefix{}, request.Count)); err != nil {
		return err
	}
	for range request.Count {
		// The bot has its seat at once, so that it counts and is waited for while it starts.
		added := p.members.add()
		added.HostBot, added.Kind, added.Level, added.subscriber = true, proto.Bot, int(proto.CurrentLevel), m.subscriber
		added.BotLevel = request.Level
		p.members.setName(added, p.unusedName(m.room.Seats()))
		p.rooms.enter(added, m.room, false)
		p.emit(RunBot{added.ID, added.Name, level})
	}
	return nil
}

func (p *botPool) unusedName(seats []room.Player) proto.Name {
	for i := 0; ; i++ {
		name := proto.Name(proto.BotMark + botNames[i%len(botNames)])
		if round := i / len(botNames); round > 0 {
			name = name.Numbered(round + 1)
		}
		if !slices.ContainsFunc(seats, func(seat room.Player) bool { return seat.Name == name }) && !p.members.taken(name, 0) {
			return name
		}
	}
}

// remove ends the named bot in the member's room, or with no name the one least missed.
func (p *botPool) remove(m *member, name proto.Name) error {
	id := m.room.SpareBot()
	if name != "" {
		seats := m.room.Seats()
		at := slices.IndexFunc(seats, func(seat room.Player) bool {
			return seat.HostBot && (seat.Name.Is(name) || seat.Name.Is(proto.BotMark+name))
		})
		id = 0
		if at >= 0 {
			id = seats[at].ID
		}
	}
	if id == 0 {
		return room.Denial("This room has no such bot of the host's. For anyone else there is /kick.")
	}
	p.members.disconnect(p.members.byID[id])
	return nil
}
