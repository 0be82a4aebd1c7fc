package app

import (
	"fmt"
	"strings"

	"github.com/lolgrid/lolgrid/app/screen/viewer"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// Screen is a screen that the program can open on.
type Screen uint8

// The screens that a command line can ask for.
const (
	Menu Screen = iota
	Bots
	Solo
	Join
	Watch
	Replay
)

// Opening is the first screen, and what it needs.
type Opening struct {
	Screen  Screen
	Mode    engine.Mode // to play Solo
	Address string      // to Join from a Machine
	Name    proto.Name  // to Join under, instead of the usual one
	Room    string
	Replay  *replay.Replay
}

// ParseOpening reads the command that an ssh visitor gave.
func ParseOpening(args []string) (Opening, error) {
	if len(args) == 0 {
		return Opening{}, nil
	}
	if mode, ok := engine.ModeByName(strings.Join(args, "")); ok && mode.Solo() {
		return Opening{Screen: Solo, Mode: mode}, nil
	}
	screen, known := map[string]Screen{"bots": Bots, "join": Join, "watch": Watch}[strings.ToLower(args[0])]
	switch {
	case known && len(args) == 1:
		return Opening{Screen: screen}, nil
	case (screen == Join || screen == Watch) && len(args) == 2:
		return Opening{Screen: screen, Room: proto.Clean(args[1])}, nil
	}
	commands := []string{"bots"}
	for _, mode := range ui.SoloModes() {
		commands = append(commands, mode.String())
	}
	return Opening{}, fmt.Errorf("unknown command %.40q: type %s, join ROOM, watch ROOM, leaders MODE or replay ID", strings.Join(args, " "), strings.Join(commands, ", "))
}

// request is what the menu would ask for to get to the same screen.
func (o Opening) request(env *ui.Env) ui.Request {
	switch o.Screen {
	case Bots:
		return ui.PlayBots{Count: env.Settings.Bots, Level: env.Settings.BotLevel}
	case Solo:
		return ui.PlaySolo{Mode: o.Mode}
	case Replay:
		return ui.Push{Screen: viewer.New(o.Replay)}
	case Watch:
		return ui.EnterLobby{Intent: proto.Watch, Room: o.Room}
	case Join:
		if env.Host != nil {
			return ui.EnterLobby{Intent: proto.Play, Room: o.Room}
		}
		return ui.Connect{Address: o.Address, Name: o.Name, Room: o.Room}
	default:
		return nil
	}
}
