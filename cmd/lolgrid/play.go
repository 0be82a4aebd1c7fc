package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/local"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// client is what the commands that play in this terminal share.
type client struct{ local.Config }

func newClient() *client {
	c := &client{local.Config{Profile: profile.Local(configDir, dataDir), Host: defaultHost()}}
	c.Host.Grace = 0 // the player who hosts has already chosen to leave
	return c
}

func (c *client) command(use, short string, screen app.Screen) *cobra.Command {
	return &cobra.Command{
		Use: use, Short: short, Args: arguments, Example: "  lolgrid " + use,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c.Open.Screen = screen
			return local.Run(cmd.Context(), c.Config)
		},
	}
}

// modeCommands makes a command for each solo mode. Modes that differ only in their
// goal share one, which takes the number of lines.
func (c *client) modeCommands() (commands []*cobra.Command) {
	for _, mode := range ui.SoloModes() {
		name, group := mode.String(), mode.Info().Group
		if group != "" && group != name {
			continue
		}
		cmd := c.command(name, "Play alone: "+mode.Info().Description, app.Solo)
		var goals []string
		for _, variant := range ui.OfferedModes(func(m engine.Mode) bool { return m.Info().Group == name }) {
			goals = append(goals, strconv.Itoa(variant.Info().Rules.Goal))
		}
		if len(goals) > 1 {
			cmd.Use, cmd.ValidArgs = name+" ["+strings.Join(goals, "|")+"]", goals
			cmd.Example += "\n  lolgrid " + name + " " + goals[len(goals)-1]
		}
		cmd.Args = func(cmd *cobra.Command, args []string) error {
			opening, err := app.ParseOpening(append([]string{name}, args...))
			if err != nil {
				return fmt.Errorf("type lolgrid %s", cmd.Use)
			}
			c.Open = opening
			return nil
		}
		commands = append(commands, cmd)
	}
	return commands
}

func (c *client) joinCommand() *cobra.Command {
	cmd := c.command("join HOST[:PORT]", "Join a lobby, over TCP or through ssh://", app.Join)
	cmd.Example = `  lolgrid join 192.168.1.20 --name mia
  lolgrid join ssh://example.org:2222 --room attic`
	cmd.Flags().Var(nameFlag{&c.Open.Name, proto.Name.CheckPerson}, "name", "play under this name, not the one in your settings")
	cmd.Flags().StringVar(&c.Open.Room, "room", "", "a room's name, or a private room's code")
	cmd.Flags().Uint16Var(&c.Port, "port", 0, "the port that neighbours call (default: a fresh one for each game)")
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		c.Open.Address, c.Open.Room = args[0], proto.Clean(c.Open.Room)
		return local.CheckAddress(args[0])
	}
	return cmd
}

func (c *client) replayCommand() *cobra.Command {
	cmd := c.command("replay FILE", "Watch a saved game", app.Replay)
	cmd.Long = cmd.Short + ". Your own are under Replays in the menu."
	cmd.Example = `  lolgrid replay best.lolreplay
  lolgrid replay best.lolreplay --json`
	asJSON := cmd.Flags().Bool("json", false, "show no screen, and print a line of figures for each board")
	watch := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		c.Open.Replay, err = profile.ReadReplay(args[0])
		switch {
		case err != nil:
			return err
		case *asJSON:
			return printFigures(cmd.OutOrStdout(), c.Open.Replay)
		}
		return watch(cmd, args)
	}
	return cmd
}

// printFigures cleans the names, because JSON does not escape all that a terminal obeys.
func printFigures(out io.Writer, game *replay.Replay) error {
	lines := json.NewEncoder(out)
	for _, board := range game.Figures() {
		board.Name, board.KnockedOutBy, board.Game = proto.Clean(board.Name), proto.Clean(board.KnockedOutBy), proto.Clean(board.Game)
		if err := lines.Encode(board); err != nil {
			return err
		}
	}
	return nil
}

// nameFlag is a flag that takes only a name that a lobby would.
type nameFlag struct {
	name  *proto.Name
	check func(proto.Name) error // people and bots have different rules
}

func (f nameFlag) String() string { return string(*f.name) }
func (f nameFlag) Type() string   { return "name" }

func (f nameFlag) Set(text string) error {
	*f.name = proto.Name(text)
	return f.check(*f.name)
}
