package app

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// maxChatRunes keeps a line of any script inside the protocol's limit.
const maxChatRunes = 200

// roomScreen is the lobby: players, chat, and the boards of a running game.
// Typing goes to the chat; with nothing typed, Enter runs the chosen action.
type roomScreen struct {
	m       *Model
	session *session
	view    *client.View
	field   field
	chat    chatLog
	seat    cursor
	action  string // the label of the chosen action
	page    int    // of boards
	pages   int
}

// action is a button of the room.
type action struct {
	label string
	do    func()
}

func newRoom(m *Model, s *session) *roomScreen {
	return &roomScreen{m: m, session: s, view: s.view, field: newField("", "type to chat", maxChatRunes)}
}

func (s *roomScreen) listen(msg tea.Msg) bool { return s.field.edit(msg) }

func (s *roomScreen) keys() []binding {
	actions := s.actions()
	chosen := s.chosen(actions)
	choose := func(by int) func() {
		return func() { s.action = actions[cycle(max(chosen, min(-by, 0)), by, len(actions))].label }
	}
	keys := make([]binding, 0, 8)
	if !s.field.empty() {
		keys = append(keys, bind("enter", "enter", "send", s.sendChat))
	} else if chosen >= 0 {
		keys = append(keys, bind("enter", "enter", actions[chosen].label, actions[chosen].do))
	}
	if len(actions) > 0 {
		keys = append(keys, bind("tab right", "←→", "action", choose(1)), bind("shift+tab left", "", "", choose(-1)))
	}
	if seats := len(s.view.Room.Seats); seats > 1 {
		keys = append(keys,
			bind("up", "↑↓", "player", func() { s.seat.move(-1, seats) }),
			bind("down", "", "", func() { s.seat.move(1, seats) }))
	}
	keys = append(keys, s.chat.keys()...)
	if !s.field.empty() {
		return append(keys, bind("esc", "esc", "clear", s.field.input.Reset), bind("", "ctrl+c", "quit", nil))
	}
	return s.m.exits(keys, "leave", s.m.leave)
}

// chosen goes by label, so that a change in the room never moves Enter to some
// other action. Only a master has one chosen from the start; -1 is none.
func (s *roomScreen) chosen(actions []action) int {
	at := slices.IndexFunc(actions, func(a action) bool { return a.label == s.action })
	if at < 0 && s.action == "" && s.view.IsMaster() {
		return 0
	}
	return at
}

func (s *roomScreen) sendChat() {
	if text := s.field.text(); text != "" {
		s.m.step(player.Say(text))
	}
	s.field.input.Reset()
	s.chat.back = 0
}

func (s *roomScreen) command(label string, msg player.Msg) action {
	return action{label, func() { s.m.step(msg) }}
}

func (s *roomScreen) actions() []action {
	var actions []action
	if s.view.IsMaster() {
		actions = s.masterActions()
	}
	if s.view.Room.Playing && s.pages > 1 {
		actions = append(actions, action{"more boards", func() { s.page++ }})
	}
	if !s.view.More || !s.session.withPeople() {
		return actions
	}
	if _, seated := s.view.Seat(s.view.Name); !seated {
		actions = append(actions, s.command("take a seat", player.JoinRoom{Intent: proto.Play, Room: s.view.Room.Name}))
	}
	if other, ok := s.otherSeat(); ok && other.Kind != proto.Bot {
		actions = append(actions, s.command("mute "+playerName(s.view, other.Name), player.Mute(other.Name)))
	}
	return append(actions, s.command("rooms", player.JoinRoom{Intent: proto.Browse}))
}

func (s *roomScreen) masterActions() []action {
	m, room := s.m, s.view.Room
	actions := []action{s.command("start", player.Start{})}
	if s.session.purpose == mingling && s.view.Waiting() == 1 && !room.Playing {
		actions[0] = action{"play bots meanwhile", func() { m.startWithBots(quickBots, m.settings.BotLevel) }}
	}
	if !s.view.More {
		return actions
	}
	otherRules := proto.Modern
	if room.Rules == proto.Modern {
		otherRules = proto.Classic
	}
	actions = append(actions, s.command("add bot", player.AddBots{Level: m.settings.BotLevel, Count: 1}))
	if slices.ContainsFunc(room.Seats, func(seat proto.Seat) bool { return seat.Kind == proto.Bot && seat.Status != proto.Gone }) {
		actions = append(actions, s.command("remove bot", player.RemoveBot{}))
	}
	actions = append(actions, s.command("rules", player.SetRules(otherRules)))
	if other, ok := s.otherSeat(); ok {
		actions = append(actions, s.command("kick "+playerName(s.view, other.Name), player.Kick(other.Name)))
	}
	return actions
}

// otherSeat is the player under the cursor, unless that is this one.
func (s *roomScreen) otherSeat() (proto.Seat, bool) {
	seats := s.view.Room.Seats
	if len(seats) == 0 {
		return proto.Seat{}, false
	}
	seat := seats[s.seat.in(len(seats))]
	return seat, seat.Name != s.view.Name && seat.Status != proto.Gone
}
