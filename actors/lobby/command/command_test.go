package command

import (
	"strings"
	"testing"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

var boss = Speaker{Admin: true, Room: "attic"}

func TestParse(t *testing.T) {
	for text, want := range map[string]proto.Message{
		"hello /join":       nil,
		" /JOIN Den ":       proto.Join{Intent: proto.Play, Room: "Den"},
		"/watch":            proto.Join{Intent: proto.Watch, Room: "attic"},
		"/private":          proto.Join{Intent: proto.CreatePrivate},
		"/mute big troll":   proto.Mute{Name: "big troll", Muted: true},
		"/unmute big troll": proto.Mute{Name: "big troll"},
		"/bot":              proto.AddBots{Level: 2, Count: 1},
		"/bot 4 3":          proto.AddBots{Level: 4, Count: 3},
		"/unbot":            proto.RemoveBot{},
		"/rules Classic":    proto.SetRules{Rules: proto.Classic},
		"/ready":            proto.SetPresence{Presence: proto.Ready},
		"/away":             proto.SetPresence{Presence: proto.Away},
		"/team 2":           proto.SetTeam{Team: 2},
		"/team agent 7 2":   proto.SetTeam{Name: "agent 7", Team: 2},
		"/handicap a b 30%": proto.SetHandicap{Name: "a b", Percent: 30},
		"/challenge a b":    proto.Challenge{Name: "a b"},
		"/kick a":           proto.Kick{Name: "a"},
	} {
		if got, err := Parse(text, boss); got != want || err != nil {
			t.Errorf("%q reads as %#v, %v; want %#v", text, got, err, want)
		}
	}
}

func TestARequestWithNoMessageIsItsCommand(t *testing.T) {
	for _, want := range []proto.Message{
		Help{}, Rooms{}, Duel{}, FirstTo(3), Teams(0), Who{"a"}, Silence{"a"}, Ban{"a b"}, Unban{"a"},
		Strike{record.Board{Ratings: true}, "a"}, Strike{record.Board{Mode: engine.Sprint}, "~a b"},
	} {
		text := strings.TrimPrefix(string(want.Append(nil)), "I SAYZ ")
		if got, err := Parse(text, boss); got != want {
			t.Errorf("%q reads as %#v, %v; want %#v", text, got, err, want)
		}
	}
}

func TestMistakes(t *testing.T) {
	for _, text := range []string{"/first", "/first to 3", "/teams -1", "/team", "/team a", "/handicap 30", "/join", "/play x", "/bot x", "/bot 1 1 1", "/rules sprint", "/strike sprint", "/strike classic a"} {
		if _, err := Parse(text, boss); err == nil || !strings.HasPrefix(err.Error(), "Type it as") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestOnlyAdminsHaveAdminCommands(t *testing.T) {
	for _, text := range []string{"/who", "/silence a", "/ban a", "/unban a", "/strike rating a"} {
		if got, err := Parse(text, Speaker{}); got != nil || err == nil {
			t.Errorf("%q reads as %#v for anybody", text, got)
		}
	}
}
