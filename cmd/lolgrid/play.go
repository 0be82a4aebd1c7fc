package main

import (
	"github.com/spf13/cobra"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/local"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/ui"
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

// modeCommands makes a command for each solo mode.
func (c *client) modeCommands() (commands []*cobra.Command) {
	for _, mode := range ui.SoloModes() {
		cmd := c.command(mode.String(), "Play alone: "+mode.Info().Description, app.Solo)
		cmd.PreRun = func(*cobra.Command, []string) { c.Open.Mode = mode }
		commands = append(commands, cmd)
	}
	return commands
}

func (c *client) joinCommand() *cobra.Command {
	cmd := c.command("join HOST[:PORT]", "Join a lobby, over TCP or through ssh://", app.Join)
	cmd.Example = `  lolgrid join 192.168.1.20 --name mia
  lolgrid join ssh://example.org:2222 --room attic`
	cmd.Flags().Var((*nameFlag)(&c.Open.Name), "name", "play under this name, not the one in your settings")
	cmd.Flags().StringVar(&c.Open.Room, "room", "", "a room's name, or a private room's code")
	cmd.Flags().Uint16Var(&c.Port, "port", 0, "the port that neighbours call (default: a fresh one for each game)")
	cmd.PreRunE = func(_ *cobra.Command, args []string) error {
		c.Open.Address, c.Open.Room = args[0], proto.Clean(c.Open.Room)
		_, err := local.ParseAddress(args[0])
		return err
	}
	return cmd
}

func (c *client) replayCommand() *cobra.Command {
	cmd := c.command("replay FILE", "Watch a saved game", app.Replay)
	cmd.Long = cmd.Short + ". Your own are under Replays in the menu."
	cmd.PreRunE = func(_ *cobra.Command, args []string) (err error) {
		c.Open.Replay, err = profile.ReadReplay(args[0])
		return err
	}
	return cmd
}

// nameFlag is a flag that takes only a name that a lobby would.
type nameFlag proto.Name

func (n *nameFlag) String() string { return string(*n) }
func (n *nameFlag) Type() string   { return "name" }

func (n *nameFlag) Set(text string) error {
	*n = nameFlag(text)
	return proto.Name(text).CheckPerson()
}
