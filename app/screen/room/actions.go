package room

import (
	"slices"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// actionID identifies a button, whose label may change.
type actionID uint8

const (
	firstAction actionID = iota // whichever button comes first
	startAction
	readyAction
	awayAction
	practiceAction
	setUpAction
	addBotAction
	seatAction
	followAction
	pageAction
	muteAction
	kickAction
	roomsAction
	menuAction
)

// action is a button of the room.
type action struct {
	id      actionID
	label   string
	request ui.Request // nil for those that runAction carries out itself
}

// actionBar is the buttons. It keeps the chosen one's id and not its index, so that a change in the room
// never moves Enter from a chosen button to another.
type actionBar struct {
	chosen  actionID
	actions []action
	source  actionSource // when the actions were listed
}

// actionSource is all that the buttons depend on. Most messages change none of it.
type actionSource struct {
	revision  int // of the lobby
	cursor    proto.Name
	following bool
	followed  *player.Competitor // nil if no game is shown
	botLevel  int
}

// index is -1 if the chosen button has gone.
func (b *actionBar) index() int {
	if b.chosen == firstAction {
		return min(0, len(b.actions)-1)
	}
	return slices.IndexFunc(b.actions, func(a action) bool { return a.id == b.chosen })
}

func (b *actionBar) move(by int) {
	if len(b.actions) > 0 {
		b.chosen = b.actions[ui.Cycle(max(b.index(), min(-by, 0)), by, len(b.actions))].id
	}
}

func (s *Screen) refreshActions(env *ui.Env) {
	source := actionSource{revision: s.lobby.Revision, cursor: s.roster.cursor, following: s.following, botLevel: int(env.Settings.BotLevel)}
	if s.watching() {
		source.followed = s.session.Field().Players[s.followedSeat()]
	}
	if s.bar.actions == nil || source != s.bar.source {
		s.bar.actions, s.bar.source = s.appendActions(s.bar.actions[:0], env), source
	}
}

// appendActions lists the buttons, with what the player came for first.
func (s *Screen) appendActions(actions []action, env *ui.Env) []action {
	lobby := s.lobby
	if s.watching() {
		actions = append(actions, s.followAction())
	}
	if own, seated := ui.OwnSeat(lobby); seated {
		actions = append(actions, s.playerActions(env, own)...)
	} else if lobby.HasExtensions() && lobby.Room.Kind != proto.RankedRoom {
		actions = append(actions, action{seatAction, "take a seat", joinRoom(proto.Play, lobby.Room.Name)})
	}
	if !lobby.HasExtensions() || !s.session.WithPeople() {
		return actions
	}
	if seat, ok := s.roster.chosen(lobby); ok {
		actions = append(actions, actionsOn(env, lobby, seat)...)
	}
	return append(actions, action{roomsAction, "rooms", dialog.LeaveRoom(lobby, joinRoom(proto.Browse, ""))})
}

func (s *Screen) followAction() action {
	if s.following {
		return action{id: followAction, label: "show all"}
	}
	return action{id: followAction, label: "follow " + arena.Name(s.session.Field().Players[s.followedSeat()])}
}

func (s *Screen) playerActions(env *ui.Env, own proto.Seat) (actions []action) {
	lobby, start := s.lobby, ui.Play{Msg: player.Start{}}
	switch kind := lobby.Room.Kind; {
	case kind == proto.OnlineRoom && people(lobby) == 1:
		practice := ui.PlayBots{Count: ui.QuickPlayBots, Level: env.Settings.BotLevel, Waiting: true}
		return []action{{practiceAction, "play bots meanwhile", practice}}
	case rivalHasLeft(lobby):
		return []action{{menuAction, "back to the menu", ui.Home{}}}
	case kind != proto.CustomRoom:
		return []action{ready(lobby, own), sitOut(own)}
	case lobby.IsMaster():
		actions = append(actions, action{startAction, "start", start})
	case lobby.Level < 2:
		return []action{{startAction, "ask to start", start}}
	}
	if lobby.Level >= 2 && people(lobby) > 1 {
		actions = append(actions, ready(lobby, own))
	}
	if !lobby.IsMaster() {
		return append(actions, action{startAction, "ask to start", start}, sitOut(own))
	}
	if lobby.HasExtensions() {
		actions = append(actions,
			action{id: setUpAction, label: "set up"},
			action{addBotAction, "add bot", addBot(env)})
	}
	return actions
}

func ready(lobby *client.View, own proto.Seat) action {
	if own.Presence == proto.Ready {
		return action{readyAction, "not ready", ui.Ask(proto.SetPresence{Presence: proto.Here})}
	}
	label := "ready"
	if lobby.Room.Champion != "" {
		label = "ready for a rematch"
	}
	return action{readyAction, label, ui.Ask(proto.SetPresence{Presence: proto.Ready})}
}

func sitOut(own proto.Seat) action {
	if own.Presence == proto.Away {
		return action{awayAction, "deal me in", ui.Ask(proto.SetPresence{Presence: proto.Here})}
	}
	return action{awayAction, "sit out", ui.Ask(proto.SetPresence{Presence: proto.Away})}
}

func addBot(env *ui.Env) ui.Request {
	return ui.Ask(proto.AddBots{Level: int(env.Settings.BotLevel), Count: 1})
}

// actionsOn lists what can be done about the player under the cursor.
func actionsOn(env *ui.Env, lobby *client.View, seat proto.Seat) (actions []action) {
	name := ui.PlayerName(lobby, seat.Name)
	if env.Host != nil && seat.Page != "" {
		actions = append(actions, action{id: pageAction, label: "about " + name})
	}
	if seat.Name == lobby.Name || seat.Status == proto.Gone {
		return actions
	}
	if seat.Kind != proto.Bot {
		actions = append(actions, action{muteAction, "mute " + name, ui.Ask(proto.Mute{Name: seat.Name, Muted: true})})
	}
	// The main room is everybody's, so its master can remove only bots.
	common := lobby.Level >= 2 && lobby.Room.Name == proto.MainRoom && seat.BotLevel == 0
	if lobby.IsMaster() && lobby.Room.Kind == proto.CustomRoom && !common {
		actions = append(actions, action{kickAction, "kick " + name, ui.Ask(proto.Kick{Name: seat.Name})})
	}
	return actions
}

// people counts the seated players who are not bots.
func people(lobby *client.View) (count int) {
	for i := range lobby.Room.Seats {
		if seat := &lobby.Room.Seats[i]; seat.Kind != proto.Bot && seat.Status != proto.Gone {
			count++
		}
	}
	return count
}
