package host

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"runtime"
	"time"

	gossh "golang.org/x/crypto/ssh"

	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/relay"
	"github.com/lolgrid/lolgrid/app/store"
)

// cores is how many CPU cores the process was started with.
var cores = runtime.GOMAXPROCS(0)

// Config describes a host.
type Config struct {
	Lobby, SSH, Metrics string         // addresses to listen on; an empty one is off
	Data                string         // the folder of the database and the host key
	Database            string         // a PostgreSQL URL, which takes the place of Data; it may hold a password
	Cluster             string         // where the other hosts of Database reach this one; empty for a single host
	PublicHost          string         // the name or address that players use; may be empty
	RingHost            string         // this host's own name or address, if PublicHost is shared with others
	TrustedProxies      []netip.Prefix // their connections begin with a PROXY header
	RingPorts           relay.PortRange
	Admins              []gossh.PublicKey
	Limits              Limits
	Grace               time.Duration // how long Shutdown lets running games go on
	Log                 *slog.Logger  // nil for none
}

// Limits are what a host allows. Start from DefaultLimits.
type Limits struct {
	lobby.Limits
	Visitors int // ssh sessions and tunnels, in all

	// An IPv6 address counts as its /64. Each connection from loopback counts as an
	// address of its own.
	Connections          int // to the lobby and to ssh, in all
	AddressConnections   int // open at once, from one address
	ConnectionsPerMinute int // from one address; also sessions on one connection

	Channels       int // sessions on one connection, and streams in one tunnel
	InputPerMinute int // bytes from one terminal
	Width, Height  int // a larger window is used only this far

	// Past one of these, an address's input is handled more slowly. The totals slow
	// only the addresses that use more than ordinary play does.
	AddressInputPerMinute, TotalInputPerMinute int           // bytes from terminals
	AddressCPUPerMinute, TotalCPUPerMinute     time.Duration // spent on keys and resizes

	AddressStoragePerHour int   // bytes that one address adds to the database
	DatabaseSize          int64 // bytes; near it, new replays are refused
	LogLinesPerMinute     int   // of each message; one address may cause a fifth of that

	ThinkingCores float64 // CPU cores that all bots, hints and reviews share

	Handshake time.Duration
	Idle      time.Duration // with no key, outside a game
}

// DefaultLimits are well above what people do, a classroom behind one address included.
var DefaultLimits = Limits{
	Limits:                lobby.DefaultLimits,
	Visitors:              4000,
	Connections:           20000,
	AddressConnections:    128,
	ConnectionsPerMinute:  300,
	Channels:              48,
	InputPerMinute:        256 << 10,
	Width:                 400,
	Height:                150,
	AddressInputPerMinute: 2 << 20,
	TotalInputPerMinute:   64 << 20,
	AddressCPUPerMinute:   6 * time.Second,
	TotalCPUPerMinute:     30 * time.Second,
	AddressStoragePerHour: 8 << 20,
	DatabaseSize:          store.DefaultMaxBytes,
	LogLinesPerMinute:     600,
	ThinkingCores:         float64(cores) / 4,
	Handshake:             time.Minute, // time to type a key's passphrase
	Idle:                  30 * time.Minute,
}

// ringHost is the name at which this host's ring ports are reached; it may be empty.
// PublicHost will not do behind a proxy or with a shared database, where it may lead elsewhere.
func (c Config) ringHost() string {
	if c.RingHost != "" || len(c.TrustedProxies) > 0 || c.Database != "" {
		return c.RingHost
	}
	return c.PublicHost
}

func (c Config) check() error {
	if c.Lobby == "" && c.SSH == "" {
		return errors.New("the lobby and ssh are both off, so nobody could join")
	}
	if err := c.checkCluster(); err != nil {
		return err
	}
	l := c.Limits
	for _, limit := range []struct {
		name string
		set  bool
	}{
		{"players", l.Players > 0},
		{"rooms", l.Rooms > 0},
		{"bots", l.Bots > 0},
		{"watchers", l.Watchers > 0},
		{"chat", l.ChatRate > 0 && l.ChatBurst > 0},
		{"time to say who one is", l.Intro > 0},
		{"visitors", l.Visitors > 0},
		{"connections", l.Connections > 0},
		{"connections per address", l.AddressConnections > 0},
		{"connections per minute", l.ConnectionsPerMinute > 0},
		{"channels", l.Channels > 0},
		{"input", l.InputPerMinute > 0},
		{"input per address", l.AddressInputPerMinute > 0},
		{"input in all", l.TotalInputPerMinute > 0},
		{"CPU time per address", l.AddressCPUPerMinute >= time.Microsecond},
		{"CPU time in all", l.TotalCPUPerMinute >= time.Microsecond},
		{"storage per address", l.AddressStoragePerHour > 0},
		{"the database's size", l.DatabaseSize > 0},
		{"thinking cores", l.ThinkingCores > 0},
		{"log lines", l.LogLinesPerMinute > 0},
		{"players per address", l.AddressPlayers > 0},
		{"rooms per address", l.AddressRooms > 0},
		{"rooms in all", l.TotalRooms > 0},
		{"bots per address", l.AddressBots > 0},
		{"bots in all", l.TotalBots > 0},
		{"ring ports per address", l.AddressRingPorts > 0},
		{"window size", l.Width > 0 && l.Height > 0},
		{"handshake time", l.Handshake > 0},
		{"idle time", l.Idle > 0},
	} {
		if !limit.set {
			return fmt.Errorf("the limit on %s must be more than zero", limit.name)
		}
	}
	return nil
}
