package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"os/signal"
	"regexp"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/relay"
	"github.com/lolgrid/lolgrid/app/host"
	"github.com/lolgrid/lolgrid/proto"
)

func defaultHost() host.Config {
	return host.Config{
		Lobby: fmt.Sprint(":", proto.DefaultPort), SSH: ":2222", Data: dataDir,
		RingPorts: relay.DefaultRingPorts, Limits: host.DefaultLimits, Grace: 2 * time.Minute,
	}
}

func newServe() *cobra.Command {
	config := defaultHost()
	var admins, proxies []string
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Host a lobby, and the game over ssh",
		Example: `  lolgrid serve
  lolgrid serve --ssh :22 --public-host example.org --admin ~/.ssh/id_ed25519.pub`,
		Args:              arguments,
		PersistentPreRunE: chooseStorage,
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			config.Admins, err = readAdmins(admins)
			if err != nil {
				return err
			}
			config.TrustedProxies, err = parseProxies(proxies)
			if err != nil {
				return err
			}
			// An empty value is likely a shell variable that is not set. It must not start
			// a host with other data, or one whose rooms the others cannot see.
			switch {
			case cmd.Flags().Changed("database") && config.Database == "":
				return errors.New("--database needs a URL")
			case cmd.Flags().Changed("cluster") && config.Cluster == "":
				return errors.New("--cluster needs HOST:PORT")
			case config.Database != "":
				config.Data = ""
			}
			config.Log = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			return serve(cmd.Context(), config)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	addressFlags(flags, &config)
	dataFlag(flags, &config.Data)
	flags.StringVar(&config.Database, "database", "", "keep all data in the PostgreSQL database at this `URL`, which several hosts can share")
	flags.StringVar(&config.Cluster, "cluster", "", "be one of several hosts of --database, which reach this one at `HOST:PORT`")
	flags.StringSliceVar(&proxies, "trusted-proxy", nil, "take players' addresses from the PROXY protocol, on connections from this address or `CIDR` range")
	flags.StringVar(&config.RingHost, "ring-host", "", "this host's own `name` or address for ring ports, behind a proxy or among several hosts")
	flags.StringVar(&config.Metrics, "metrics", "", "serve /metrics and /healthz on this address")
	flags.StringArrayVar(&admins, "admin", nil, "an admin's public `key`, or a file of them")
	flags.DurationVar(&config.Grace, "grace", config.Grace, "how long running games may go on after SIGTERM")
	limitFlags(flags, &config.Limits)
	return cmd
}

// chooseStorage reads the environment, and decides between --data and --database. A typed
// flag wins. Of two variables the database wins, since the systemd unit always sets a folder.
func chooseStorage(cmd *cobra.Command, args []string) error {
	typedData, database := cmd.Flags().Changed("data"), cmd.Flags().Lookup("database")
	if typedData && database.Changed {
		return errors.New("type --data or --database, not both")
	}
	if err := readEnvironment(cmd, args); err != nil || !typedData {
		return err
	}
	database.Changed = false
	return database.Value.Set("")
}

// serve runs a host until ctx ends.
func serve(ctx context.Context, config host.Config) error {
	slog.SetDefault(config.Log)
	running, stopped := context.WithCancel(context.WithoutCancel(ctx)) // games go on after ctx ends
	defer stopped()
	go tuneGC(running)
	h, err := host.Start(config)
	if err != nil {
		return err
	}
	config.Log.Info("serving", "version", buildVersion(), "data", config.Data, "ssh", h.Invite().SSH, "lobby", h.Invite().Join)
	<-ctx.Done()
	// A second signal ends the wait for running games.
	grace, stop := signal.NotifyContext(context.Background(), stopSignals...)
	defer stop()
	config.Log.Info("asked to stop", "cause", context.Cause(ctx))
	return h.Shutdown(grace)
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
	number(&l.AddressPlayers, "max-address-players", "players in the lobby from one address")
	number(&l.Visitors, "max-visitors", "ssh sessions and tunnels")
	number(&l.Connections, "max-connections", "connections in all")
	number(&l.AddressConnections, "max-address-connections", "connections from one address, or one IPv6 /64")
	number(&l.ConnectionsPerMinute, "max-connection-rate", "new connections a minute from one address")
	number(&l.Channels, "max-channels", "sessions on one ssh connection, and streams in one tunnel")
	number(&l.Rooms, "max-rooms", "open rooms that one player has made")
	number(&l.AddressRooms, "max-address-rooms", "open rooms that one address has made")
	number(&l.TotalRooms, "max-total-rooms", "open rooms in all")
	number(&l.Bots, "max-bots", "bots that a master may keep in a room")
	number(&l.AddressBots, "max-address-bots", "bots that one address has added")
	number(&l.TotalBots, "max-total-bots", "bots in all")
	number(&l.AddressRingPorts, "max-address-ring-ports", "ring ports that one address's games hold")
	number(&l.Watchers, "max-watchers", "watchers in one room")
	flags.Float64Var(&l.ChatRate, "max-chat-rate", l.ChatRate, "chat lines a second from one player")
	number(&l.ChatBurst, "max-chat-burst", "chat lines at once from one player")
	number(&l.InputPerMinute, "max-input-rate", "bytes a minute from one terminal")
	number(&l.AddressInputPerMinute, "max-address-input-rate", "bytes a minute from one address's terminals")
	number(&l.TotalInputPerMinute, "max-total-input-rate", "bytes a minute from all terminals")
	duration(&l.AddressCPUPerMinute, "max-address-cpu", "time a minute spent on one address's keys and resizes")
	duration(&l.TotalCPUPerMinute, "max-total-cpu", "time a minute spent on all keys and resizes")
	flags.Float64Var(&l.ThinkingCores, "thinking-cores", l.ThinkingCores, "CPU cores that all bots, hints and reviews share")
	flags.Lookup("thinking-cores").DefValue = "a quarter of the cores" // not those of the man page's builder
	number(&l.AddressStoragePerHour, "max-address-storage", "bytes an hour that one address adds to the database")
	flags.Int64Var(&l.DatabaseSize, "max-database-size", l.DatabaseSize, "bytes in the database; near that, new replays are refused")
	number(&l.LogLinesPerMinute, "max-log-rate", "log lines a minute with the same message")
	number(&l.Width, "max-width", "columns of a window that are used")
	number(&l.Height, "max-height", "rows of a window that are used")
	duration(&l.Handshake, "handshake-timeout", "time for the ssh handshake")
	duration(&l.Intro, "intro-timeout", "time for a lobby client to say who it is")
	duration(&l.Idle, "idle-timeout", "time with no key outside a game")
}

func parseProxies(values []string) (proxies []netip.Prefix, err error) {
	for _, value := range values {
		value = strings.TrimSpace(value)
		prefix, err := netip.ParsePrefix(value)
		if address, addressErr := netip.ParseAddr(value); addressErr == nil {
			prefix, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return nil, fmt.Errorf("--trusted-proxy takes an address or a range such as 10.0.0.0/24, not %q", value)
		}
		proxies = append(proxies, prefix)
	}
	return proxies, nil
}

// nextKey finds a comma that starts another key. Any other comma in a key belongs to
// its comment or its options.
var nextKey = regexp.MustCompile(`,\s*((?:ssh|ecdsa|sk)-\S+ AAAA)`)

// readAdmins takes keys as authorized_keys has them, or files of such lines. A value
// may list several with commas, because a variable cannot be repeated.
func readAdmins(values []string) (admins []ssh.PublicKey, err error) {
	for _, value := range values {
		for line := range strings.Lines(nextKey.ReplaceAllString(value, "\n$1")) {
			line = strings.TrimSpace(line)
			keys := parseKeys([]byte(line))
			if len(keys) == 0 && line != "" {
				keys, err = readKeyFiles(line)
				if err != nil {
					return nil, err
				}
			}
			admins = append(admins, keys...)
		}
	}
	return admins, nil
}

// readKeyFiles reads one file, or several with commas between their names.
func readKeyFiles(list string) (all []ssh.PublicKey, err error) {
	names := []string{list}
	if _, err := os.Stat(list); err != nil {
		names = strings.Split(list, ",")
	}
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, fmt.Errorf("--admin takes a public key or a file of them: %w", err)
		}
		keys := parseKeys(bytes.TrimPrefix(text, []byte("\ufeff")))
		if len(keys) == 0 {
			return nil, fmt.Errorf("--admin: %s holds no public key; name a file that ends in .pub", name)
		}
		all = append(all, keys...)
	}
	return all, nil
}

func parseKeys(lines []byte) (keys []ssh.PublicKey) {
	for {
		key, _, _, rest, err := ssh.ParseAuthorizedKey(lines)
		if err != nil {
			return keys
		}
		keys, lines = append(keys, key), rest
	}
}
