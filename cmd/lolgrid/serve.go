package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/relay"
	"github.com/lolgrid/lolgrid/app/host"
	"github.com/lolgrid/lolgrid/proto"
)

// gcPercent is below Go's 100 because a host's heap is large and its garbage is
// little. It keeps a visitor who plays three bots in a large window to half a MiB.
const gcPercent = 60

func defaultHost() host.Config {
	return host.Config{
		Lobby: fmt.Sprint(":", proto.DefaultPort), SSH: ":2222", Data: dataDir,
		RingPorts: relay.DefaultRingPorts, Limits: host.DefaultLimits, Grace: 2 * time.Minute,
	}
}

func newServe() *cobra.Command {
	config := defaultHost()
	var admins []string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Host a lobby, and the game over ssh",
		Example: `  lolgrid serve
  lolgrid serve --ssh :22 --public-host example.org --admin ~/.ssh/id_ed25519.pub`,
		Args: arguments,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if config.Admins, err = readAdmins(admins); err != nil {
				return err
			}
			config.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			slog.SetDefault(config.Log)
			if os.Getenv("GOGC") == "" {
				debug.SetGCPercent(gcPercent)
			}
			h, err := host.Start(config)
			if err != nil {
				return err
			}
			config.Log.Info("serving", "version", buildVersion(), "data", config.Data, "ssh", h.Invite().SSH, "lobby", h.Invite().Join)
			<-cmd.Context().Done()
			impatient, stop := signal.NotifyContext(context.Background(), endings...)
			defer stop()
			return h.Shutdown(impatient)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	addressFlags(flags, &config)
	dataFlag(flags, &config.Data)
	flags.StringVar(&config.Metrics, "metrics", "", "serve /metrics and /healthz on this address")
	flags.StringSliceVar(&admins, "admin", nil, "an admin's public key, or a file of them")
	flags.DurationVar(&config.Grace, "grace", config.Grace, "how long running games may go on after SIGTERM")
	limitFlags(flags, &config.Limits)
	return cmd
}

// addressFlags say where to host, for serve and for "Host a game" in the menu.
func addressFlags(flags *pflag.FlagSet, c *host.Config) {
	flags.StringVar(&c.Lobby, "lobby", c.Lobby, "host the lobby on this address; empty for none")
	flags.StringVar(&c.SSH, "ssh", c.SSH, "host ssh on this address; empty for none")
	flags.StringVar(&c.PublicHost, "public-host", "", "the name or address by which players reach this machine")
	flags.TextVar(&c.RingPorts, "ring-ports", c.RingPorts, "the `range` of ports for ssh players who share a ring with TCP players")
}

func dataFlag(flags *pflag.FlagSet, dir *string) {
	flags.StringVar(dir, "data", dataDir, "the `folder` of the database and the host key")
	flags.Lookup("data").DefValue = "lolgrid in your data folder" // a man page must not hold its builder's home
}

func limitFlags(flags *pflag.FlagSet, l *host.Limits) {
	number := func(value *int, name, usage string) { flags.IntVar(value, name, *value, usage) }
	duration := func(value *time.Duration, name, usage string) { flags.DurationVar(value, name, *value, usage) }
	number(&l.Players, "max-players", "players in the lobby, with watchers and bots")
	number(&l.Visitors, "max-visitors", "ssh sessions and tunnels")
	number(&l.Connections, "max-connections", "connections in all")
	number(&l.AddressConnections, "max-address-connections", "connections from one address, or one IPv6 /64")
	number(&l.ConnectionsPerMinute, "max-connection-rate", "new connections a minute from one address")
	number(&l.Channels, "max-channels", "channels on one ssh connection")
	number(&l.Rooms, "max-rooms", "open rooms that one player has made")
	number(&l.Bots, "max-bots", "bots that a master may keep in a room")
	number(&l.Watchers, "max-watchers", "watchers in one room")
	flags.Float64Var(&l.ChatRate, "max-chat-rate", l.ChatRate, "chat lines a second from one player")
	number(&l.ChatBurst, "max-chat-burst", "chat lines at once from one player")
	number(&l.InputPerMinute, "max-input-rate", "bytes a minute from one terminal")
	number(&l.Width, "max-width", "columns of a window that are used")
	number(&l.Height, "max-height", "rows of a window that are used")
	duration(&l.Handshake, "handshake-timeout", "time for the ssh handshake")
	duration(&l.Intro, "intro-timeout", "time for a lobby client to say who it is")
	duration(&l.Idle, "idle-timeout", "time with no key outside a game")
}

// readAdmins takes keys as authorized_keys has them, or files of such lines.
func readAdmins(values []string) (keys []ssh.PublicKey, err error) {
	for _, value := range values {
		lines := []byte(value)
		if _, _, _, _, err := ssh.ParseAuthorizedKey(lines); err != nil {
			if lines, err = os.ReadFile(value); err != nil {
				return nil, fmt.Errorf("--admin takes a public key or a file of them: %w", err)
			}
		}
		before := len(keys)
		for {
			key, _, _, rest, err := ssh.ParseAuthorizedKey(lines)
			if err != nil {
				break
			}
			keys, lines = append(keys, key), rest
		}
		if len(keys) == before {
			return nil, fmt.Errorf("--admin: %s holds no public key; name a file that ends in .pub", value)
		}
	}
	return keys, nil
}
