package lobby

import (
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/proto"
)

const maxListed = 40 // chat lines in one answer

const noRoom refusal = "You are in no room. Try /rooms, or /join ROOM."

// rank is who may use a command. An admin may use them all.
type rank uint8

const (
	anyone rank = iota
	master
	admin
)

// An action runs a command for a member, with the rest of the line.
type action func(l *Lobby, m *member, args string) refusal

type command struct {
	name, args string // args in brackets may be left out
	rank       rank
	run        action
	help       string
}

// commands is a function because /help reads the table that it is in.
func commands() []command {
	return []command{
		{"help", "", anyone, (*Lobby).help, "list these commands"},
		{"rooms", "", anyone, (*Lobby).listRooms, "list the public rooms"},
		{"join", "ROOM", anyone, errand(proto.Play), "play in a room, opening it if need be"},
		{"watch", "[ROOM]", anyone, errand(proto.Watch), "give up your seat and watch"},
		{"play", "", anyone, errand(proto.Play), "take a seat in the room that you are watching"},
		{"private", "", anyone, errand(proto.CreatePrivate), "open a room that takes a code to join"},
		{"mute", "NAME", anyone, onPlayer((*Lobby).mute), "stop hearing a player"},
		{"unmute", "NAME", anyone, (*Lobby).unmute, "hear them again"},
		{"bot", "[LEVEL] [COUNT]", master, inRoom((*Lobby).addBots), "add bots, of level 1 to 5"},
		{"unbot", "[NAME]", master, inRoom((*Lobby).removeBot), "remove a bot"},
		{"rules", "classic|modern", master, inRoom((*Lobby).setRules), "choose the rules"},
		{"kick", "NAME", master, onPlayer((*Lobby).kick), "send a player away"},
		{"who", "[TEXT]", admin, (*Lobby).who, "list the players whose name holds the text"},
		{"silence", "NAME", admin, onPlayer((*Lobby).silence), "stop a player's chat, or allow it again"},
		{"ban", "NAME", admin, onPlayer((*Lobby).ban), "keep out a player's account and address"},
		{"unban", "NAME", admin, (*Lobby).unban, "lift the ban made under that name"},
	}
}

func (c command) usage() string { return strings.TrimSpace("/" + c.name + " " + c.args) }

func (c command) shownTo(m *member) bool { return c.rank != admin || m.Admin }

func (l *Lobby) command(m *member, line string) refusal {
	name, args, _ := strings.Cut(line, " ")
	args = strings.TrimSpace(args)
	for _, c := range commands() {
		switch {
		case !strings.EqualFold(c.name, name) || !c.shownTo(m):
		case c.rank == master && !m.isMaster() && !m.Admin:
			return refusef("Only the room's master can use /%s.", c.name)
		case args != "" && c.args == "", args == "" && c.args != "" && c.args[0] != '[':
			return refusef("Type it as: %s", c.usage())
		default:
			return c.run(l, m, args)
		}
	}
	return refusef("There is no command %.32q. /help lists them.", "/"+name)
}

// errand makes a command of a Visit, to the member's own room unless it names another.
func errand(errand proto.Intent) action {
	return func(l *Lobby, m *member, room string) refusal {
		if room == "" && m.room != nil {
			room = m.room.name
		}
		why := l.visit(m, proto.Join{Intent: errand, Room: room})
		if why == "" && !m.extended() {
			l.tell(m, "You are in the room %[1]s. Others get here with /join %[1]s", m.room.name)
		}
		return why
	}
}

// onPlayer makes a command that is about another player, by name.
func onPlayer(run func(l *Lobby, m, target *member) refusal) action {
	return func(l *Lobby, m *member, name string) refusal {
		switch target := l.names[proto.Name(name).Key()]; target {
		case nil:
			return refusef("Nobody here is called %.32q.", name)
		case m:
			return "That is you."
		default:
			return run(l, m, target)
		}
	}
}

// inRoom makes a command that is about the member's room.
func inRoom(run func(l *Lobby, r *room, args string) refusal) action {
	return func(l *Lobby, m *member, args string) refusal {
		if m.room == nil {
			return noRoom
		}
		return run(l, m.room, args)
	}
}

func (l *Lobby) help(m *member, _ string) refusal {
	whose := [...]string{master: " (master)", admin: " (admin)"}
	for _, c := range commands() {
		if c.shownTo(m) {
			l.tell(m, "%s: %s%s", c.usage(), c.help, whose[c.rank])
		}
	}
	return ""
}

func (l *Lobby) listRooms(m *member, _ string) refusal {
	l.tell(m, "Public rooms: %d", l.rooms.public.len())
	for _, r := range l.rooms.list(maxListed) {
		status := proto.Waiting
		if r.Playing {
			status = proto.Playing
		}
		l.tell(m, "%s: %d %s, %d watching, %s rules", r.Name, r.Players, status, r.Watchers, r.Rules)
	}
	return ""
}

func (l *Lobby) setRules(r *room, args string) refusal {
	rules := proto.Rules(strings.ToLower(args))
	veteran := slices.IndexFunc(r.players, func(m *member) bool { return !m.extended() })
	switch {
	case rules != proto.Classic && rules != proto.Modern:
		return "The rules are classic or modern."
	case rules == proto.Modern && veteran >= 0:
		return refusef("%s has a 2011 client, which knows only classic rules.", r.players[veteran].name)
	}
	r.rules = rules
	l.announce(r, "The next game has %s rules.", rules)
	l.change(r)
	return ""
}
