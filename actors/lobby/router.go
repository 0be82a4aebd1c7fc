package lobby

import (
	"cmp"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/lobby/command"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

const errNotMaster room.Denial = "Only the room's master can do that."

// router checks a present member's rate and role, and hands each message to the
// part of the lobby that deals with it.
type router struct {
	*env
	members    *registry
	rooms      *directory
	matchmaker *matchmaker
	searcher   *searcher
	moderator  *moderator
	bots       *botPool
	chat       *chat
	online     *onlineCounter
}

// route reports whether the message is one that the member's client may send.
func (r *router) route(m *member, message proto.Message) bool {
	if m.Level < levelOf(message) {
		return false
	}
	switch said := message.(type) {
	case proto.Phrase:
		return r.phrase(m, said)
	case proto.PlayerBoard, proto.Report, proto.Track:
		r.toRoom(m, message)
	case proto.RoundTrip:
		if m.room != nil {
			_ = r.rooms.edit(m.room).Request(r.now, m.Player, message) // The player did not ask, so gets no answer.
		}
	case proto.Pause:
		if said.Paused && !r.allow(m, m.requestRate) {
			r.send(m, proto.Pause{})
		} else {
			r.toRoom(m, message)
		}
	case proto.Return:
		if m.inGame {
			m.inGame, m.Returning = false, false
			m.listenOn(said.Port)
			r.toRoom(m, message)
		}
	default:
		if !isRequest(message) {
			return false
		}
		if !r.allow(m, m.chatRate) {
			break
		}
		if err := r.request(m, message); err != nil {
			r.tell(m, "%v", err)
		}
	}
	return true
}

// isRequest reports whether a message counts against a member's chat rate.
func isRequest(message proto.Message) bool {
	switch message.(type) {
	case proto.Say, proto.Join, proto.AddBots, proto.RemoveBot, proto.SetRules, proto.Kick, proto.Mute,
		proto.SetPresence, proto.SetMatch, proto.SetTeam, proto.SetHandicap, proto.Queue, proto.Challenge, proto.Decline:
		return true
	}
	return false
}

// levelOf returns the level of the extensions that brought in a client's message.
func levelOf(message proto.Message) int {
	switch message.(type) {
	case proto.AddBots, proto.RemoveBot, proto.SetRules, proto.Kick, proto.Mute, proto.Pause, proto.Track, proto.RoundTrip,
		proto.SetPresence, proto.SetMatch, proto.SetTeam, proto.SetHandicap, proto.Queue, proto.Challenge, proto.Decline:
		return 2
	case proto.Join, proto.PlayerBoard, proto.Report, proto.Return:
		return 1
	}
	if message == proto.AskRooms || message == proto.Ack { // A 2011 client acknowledges only as it leaves.
		return 1
	}
	return 0
}

func (r *router) phrase(m *member, phrase proto.Phrase) bool {
	switch phrase {
	case proto.Start:
		master := m.isMaster()
		if r.allow(m, m.requestRate) {
			r.toRoom(m, phrase)
		}
		return master
	case proto.Ack:
		r.toRoom(m, phrase)
	case proto.AskRooms:
		if r.allow(m, m.requestRate) {
			r.send(m, r.rooms.list(proto.MaxRows, m.Level))
		}
	default:
		return false
	}
	return true
}

func (r *router) toRoom(m *member, message proto.Message) {
	if m.room != nil {
		r.rooms.edit(m.room).Handle(r.now, m.ID, message)
	}
}

// allow reports whether a member is within a rate, and tells them if not.
func (r *router) allow(m *member, limiter *rate.Limiter) bool {
	ok := limiter.AllowN(asTime(r.now), 1)
	if !ok {
		r.tell(m, "You are sending too fast, so that was dropped. Wait a moment.")
	}
	return ok
}

// request grants a request, whether it came as a message or as a chat command.
func (r *router) request(m *member, request proto.Message) error {
	switch request := request.(type) {
	case proto.Say:
		return r.say(m, proto.Clean(request.Text))
	case proto.Join:
		return r.join(m, request)
	case proto.Mute:
		if request.Muted {
			return r.chat.mute(m, request.Name)
		}
		return r.chat.unmute(m, request.Name)
	case proto.Queue:
		return r.matchmaker.duels.setQueued(m, request.Queued)
	case command.Duel:
		return r.toggleQueue(m)
	case proto.Challenge:
		return r.matchmaker.duels.challenge(m, request.Name)
	case proto.Decline:
		r.matchmaker.duels.decline(m, request.Room)
		r.withdraw(m, request.Room)
	case proto.Kick:
		if !m.isMaster() && !m.Admin {
			return errNotMaster
		}
		return r.moderator.kick(m, request.Name)
	case proto.AddBots, proto.RemoveBot, proto.SetRules, proto.SetPresence, proto.SetMatch, proto.SetTeam, proto.SetHandicap,
		command.FirstTo, command.Teams:
		return r.roomRequest(m, request)
	case command.Help:
		for _, line := range command.List(speaker(m)) {
			r.tell(m, "%s", line)
		}
	case command.Rooms:
		r.listRooms(m)

	// Only command.Parse makes these, and only for an admin.
	case command.Who:
		r.moderator.who(m, request.Text)
	case command.Silence:
		return r.moderator.silence(m, request.Name)
	case command.Ban:
		return r.moderator.ban(m, request.Name)
	case command.Unban:
		return r.moderator.unban(m, request.Name)
	case command.Strike:
		return r.moderator.strike(m, request)
	}
	return nil
}

func (r *router) toggleQueue(m *member) error {
	switch err := r.matchmaker.duels.setQueued(m, !m.queued); {
	case err != nil:
		return err
	case m.queued:
		r.tell(m, "You are in the queue for a ranked duel. The same command leaves it.")
	default:
		r.tell(m, "You have left the queue.")
	}
	return nil
}

// roomRequest grants a request that is about the member's room.
func (r *router) roomRequest(m *member, request proto.Message) error {
	if err := mayRequest(m, request); err != nil {
		return err
	}
	switch change := request.(type) {
	case proto.AddBots:
		return r.bots.add(m, change)
	case proto.RemoveBot:
		return r.bots.remove(m, change.Name)
	case proto.SetRules:
		mode, known := engine.ModeByWire(string(change.Rules))
		if !known {
			return room.Denyf("This host does not know the rules %.32q.", change.Rules)
		}
		return r.rooms.edit(m.room).SetMode(mode)
	case command.FirstTo:
		request = proto.SetMatch{FirstTo: int(change), Teams: m.room.summary.Teams}
	case command.Teams:
		request = proto.SetMatch{FirstTo: m.room.summary.FirstTo, Teams: int(change)}
	case proto.SetTeam:
		request = proto.SetTeam{Name: cmp.Or(change.Name, m.Name), Team: change.Team}
	}
	return r.rooms.edit(m.room).Request(r.now, m.Player, request)
}

// mayRequest says why a member cannot make a request of their room, if so.
func mayRequest(m *member, request proto.Message) error {
	_, isPresence := request.(proto.SetPresence)
	team, isTeam := request.(proto.SetTeam)
	switch {
	case m.room == nil:
		return errNoRoom
	case isPresence:
	case m.room.kind != proto.CustomRoom:
		return room.Denial("This room runs itself, so nobody can change it. /private opens one of your own.")
	case isTeam && (team.Name == "" || team.Name == m.Name):
	case !m.isMaster() && !m.Admin:
		return errNotMaster
	}
	return nil
}

func (r *router) say(m *member, text string) error {
	request, err := command.Parse(text, speaker(m))
	switch {
	case err != nil:
		return err
	case request == nil:
		return r.chat.say(m, text)
	}
	return r.request(m, request)
}

func speaker(m *member) command.Speaker {
	return command.Speaker{Admin: m.Admin, Room: m.seat().Room}
}

func (r *router) join(m *member, request proto.Join) error {
	err := r.searcher.start(m, request, false)
	if m.idle() {
		r.online.sendCount(m)
	}
	if err == nil && m.search == nil {
		r.searcher.tellRoom(m)
	}
	return err
}

func (r *router) listRooms(m *member) {
	r.tell(m, "Public rooms: %d", r.rooms.publicCount())
	for _, listing := range r.rooms.list(maxListed, int(proto.CurrentLevel)) {
		status := proto.Waiting
		if listing.Playing {
			status = proto.Playing
		}
		mode, _ := engine.ModeByWire(string(listing.Rules))
		r.tell(m, "%s: %d %s, %d watching, %s rules", listing.Name, listing.Players, status, listing.Watchers, mode)
	}
}
