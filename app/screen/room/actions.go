package room

import (
	"slices"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// moreBoards is the one action that the screen carries out itself.
const moreBoards = "more boards"

// action is a button of the room.
type action struct {
	label   string
	request ui.Request
}

func play(label string, msg player.Msg) action { return action{label, ui.Play{Msg: msg}} }

func (s *Screen) actions(env *ui.Env) []action {
	var actions []action
	lobby := s.lobby
	if lobby.IsMaster() {
		actions = s.masterActions(env)
	} else if s.seated() {
		actions = append(actions, play("ask to start", player.Start{}))
	}
	if s.arrange(env.Window).gallery.Pages() > 1 {
		actions = append(actions, action{label: moreBoards})
	}
	if !lobby.More {
		return actions
	}
	if !s.seated() {
		actions = append(actions, play("take a seat", player.JoinRoom{Intent: proto.Play, Room: lobby.Room.Name}))
	}
	if !s.session.WithPeople() {
		return actions
	}
	if other, ok := s.otherSeat(); ok && other.Kind != proto.Bot {
		actions = append(actions, play("mute "+ui.PlayerName(lobby, other.Name), player.Mute(other.Name)))
	}
	return append(actions, play("rooms", player.JoinRoom{Intent: proto.Browse}))
}

func (s *Screen) masterActions(env *ui.Env) []action {
	room, level := s.lobby.Room, env.Settings.BotLevel
	actions := []action{play("start", player.Start{})}
	if s.session.Kind == ui.QuickMatch && s.lobby.Waiting() == 1 && !room.Playing {
		actions[0] = action{"play bots meanwhile", ui.StartWithBots(env, ui.QuickPlayBots, level)}
	}
	if !s.lobby.More {
		return actions
	}
	actions = append(actions, play("add bot", player.AddBots{Level: level, Count: 1}))
	if slices.ContainsFunc(room.Seats, func(seat proto.Seat) bool { return seat.Kind == proto.Bot && seat.Status != proto.Gone }) {
		actions = append(actions, play("remove bot", player.RemoveBot{}))
	}
	actions = append(actions, play("rules", player.SetRules(nextRules(room.Rules))))
	if other, ok := s.otherSeat(); ok {
		actions = append(actions, play("kick "+ui.PlayerName(s.lobby, other.Name), player.Kick(other.Name)))
	}
	return actions
}

var ringModes = ui.OfferedModes(func(mode engine.Mode) bool { return !mode.Solo() })

// nextRules steps through the rules that a ring can play.
func nextRules(rules proto.Rules) proto.Rules {
	at := slices.IndexFunc(ringModes, func(mode engine.Mode) bool { return mode.Info().Wire == string(rules) })
	return proto.Rules(ringModes[(at+1)%len(ringModes)].Info().Wire)
}

// rulesName is what players call a rules word of the wire.
func rulesName(rules proto.Rules) string {
	if mode, ok := engine.ModeByWire(string(rules)); ok {
		return mode.String()
	}
	return proto.Clean(string(rules))
}

// chosen goes by label, so that a change in the room never moves Enter to some
// other action. Only a master has one chosen from the start; -1 is none.
func (s *Screen) chosen(actions []action) int {
	if s.action == "" && s.lobby.IsMaster() {
		return 0
	}
	return slices.IndexFunc(actions, func(a action) bool { return a.label == s.action })
}

func (s *Screen) chooseAction(env *ui.Env, by int) {
	actions := s.actions(env)
	if len(actions) == 0 {
		return
	}
	from := s.chosen(actions)
	if from < 0 && by < 0 {
		from = 0
	}
	s.action = actions[ui.Cycle(from, by, len(actions))].label
}

func (s *Screen) runAction(env *ui.Env) ui.Request {
	actions := s.actions(env)
	chosen := s.chosen(actions)
	if chosen < 0 {
		return nil
	}
	if actions[chosen].label == moreBoards {
		s.page++
	}
	return actions[chosen].request
}

// seated is false for a watcher, even one whose place in the last game is still listed.
func (s *Screen) seated() bool {
	seat, listed := s.lobby.Seat(s.lobby.Name)
	return listed && seat.Status != proto.Gone
}

// otherSeat is the player under the cursor, unless that is this one.
func (s *Screen) otherSeat() (proto.Seat, bool) {
	seats := s.lobby.Room.Seats
	if len(seats) == 0 {
		return proto.Seat{}, false
	}
	seat := seats[s.seat.In(len(seats))]
	return seat, seat.Name != s.lobby.Name && seat.Status != proto.Gone
}
