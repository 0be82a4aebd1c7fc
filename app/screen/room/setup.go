package room

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

const handicapStep = 10

var (
	ringModes     = ui.RingModes()
	firstToValues = []int{0, 2, 3, 5, 7, 10}
	teamsValues   = []int{0, 2, 3, 4}
)

// newSetupForm is the master's form. Each change goes to the lobby at once, and the
// form shows what the lobby answers.
func newSetupForm(lobby *client.View) ui.Screen {
	return &dialog.Form{Title: "Set up the room", Status: latestAnswer(lobby), Items: func(env *ui.Env) []ui.Item {
		room := &lobby.Room
		items := []ui.Item{rulesItem(room)}
		if lobby.Level >= 2 {
			items = append(items, firstToItem(room), teamsItem(room))
		}
		items = append(items, botsItem(env, room), botLevelItem(env))
		for _, seat := range room.Seats {
			if lobby.Level < 2 || seat.Status == proto.Gone {
				continue
			}
			name := ui.PlayerName(lobby, seat.Name)
			if room.Teams > 0 {
				items = append(items, teamItem(name, seat, room.Teams))
			}
			if seat.Kind == proto.Person {
				items = append(items, handicapItem(name, seat))
			}
		}
		return items
	}}
}

// latestAnswer gives the last thing that the host says from now on, since the form hides the chat.
func latestAnswer(lobby *client.View) func() string {
	before := lobby.ChatCount
	return func() string {
		for _, line := range slices.Backward(lobby.ChatSince(before)) {
			if line.From == proto.HostName {
				return proto.Clean(line.Text)
			}
		}
		return ""
	}
}

// stepThrough is ui.Step for sorted values, of which the current one need not be one.
func stepThrough(values []int, current, by int) int {
	at, found := slices.BinarySearch(values, current)
	if !found && by > 0 {
		at--
	}
	return values[ui.Cycle(at, by, len(values))]
}

func rulesItem(room *proto.Room) ui.Item {
	name := rulesName(room.Rules)
	at := max(slices.IndexFunc(ringModes, func(mode engine.Mode) bool { return mode.String() == name }), 0)
	item := ui.Item{Label: "Rules", Value: name, About: ui.Sentence(ringModes[at].Info().Description) + " In chat: /rules NAME"}
	return ui.Adjustable(item, func(by int) ui.Request {
		return ui.Ask(proto.SetRules{Rules: proto.Rules(ringModes[ui.Cycle(at, by, len(ringModes))].Info().Wire)})
	})
}

func firstToItem(room *proto.Room) ui.Item {
	item := ui.Item{Label: "Match", Value: "single games", About: "The first to win so many games is the champion. In chat: /first N"}
	if room.FirstTo > 0 {
		item.Value = firstTo(room.FirstTo)
	}
	return ui.Adjustable(item, func(by int) ui.Request {
		return ui.Ask(proto.SetMatch{FirstTo: stepThrough(firstToValues, room.FirstTo, by), Teams: room.Teams})
	})
}

func teamsItem(room *proto.Room) ui.Item {
	item := ui.Item{
		Label: "Teams", Value: "none",
		About: "You attack the next opponent, and the last team standing wins. Team games are unrated. In chat: /teams N",
	}
	if room.Teams > 0 {
		item.Value = strconv.Itoa(room.Teams)
	}
	return ui.Adjustable(item, func(by int) ui.Request {
		return ui.Ask(proto.SetMatch{FirstTo: room.FirstTo, Teams: stepThrough(teamsValues, room.Teams, by)})
	})
}

func botsItem(env *ui.Env, room *proto.Room) ui.Item {
	bots := 0
	for _, seat := range room.Seats {
		if seat.Kind == proto.Bot && seat.Status != proto.Gone {
			bots++
		}
	}
	item := ui.Item{
		Label: "Bots", Value: strconv.Itoa(bots), More: addBot(env),
		About: "A game with bots is unrated. In chat: /bot LEVEL COUNT and /unbot NAME",
	}
	if bots > 0 {
		item.Less = ui.Ask(proto.RemoveBot{})
	}
	return item
}

func botLevelItem(env *ui.Env) ui.Item {
	item := ui.Item{Label: "Level of new bots", Value: strconv.Itoa(int(env.Settings.BotLevel)), About: "Bots that are already seated keep their level."}
	return ui.Adjustable(item, func(by int) ui.Request { return ui.StepBotLevel(env.Settings, by) })
}

func teamItem(name string, seat proto.Seat, teams int) ui.Item {
	item := ui.Item{Label: name + ": team", Value: strconv.Itoa(seat.Team), About: "In chat: /team NAME N"}
	return ui.Adjustable(item, func(by int) ui.Request {
		return ui.Ask(proto.SetTeam{Name: seat.Name, Team: 1 + ui.Cycle(seat.Team-1, by, teams)})
	})
}

func handicapItem(name string, seat proto.Seat) ui.Item {
	item := ui.Item{
		Label: name + ": handicap", Value: "none",
		About: "Spares a player part of the penalty lines sent to them. The game is then unrated. In chat: /handicap NAME PERCENT",
	}
	if seat.Handicap > 0 {
		item.Value = fmt.Sprintf("%d%% fewer penalty lines", seat.Handicap)
	}
	return ui.Adjustable(item, func(by int) ui.Request {
		return ui.Ask(proto.SetHandicap{Name: seat.Name, Percent: max(min(seat.Handicap+by*handicapStep, engine.MaxHandicap), 0)})
	})
}

func firstTo(wins int) string { return "first to " + strconv.Itoa(wins) }

// rulesName is what players call a rules word of the wire.
func rulesName(rules proto.Rules) string {
	if mode, ok := engine.ModeByWire(string(rules)); ok {
		return mode.String()
	}
	return proto.Clean(string(rules))
}
