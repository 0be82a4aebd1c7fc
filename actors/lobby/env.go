package lobby

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/lobby/internal/ordered"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

// Log lines a second, and at once.
const (
	addressLogRate, addressLogBurst = 1, 300
	totalLogRate, totalLogBurst     = 100, 5_000
)

// env is what every part of the lobby needs: the configuration, the time, and the output.
type env struct {
	config   Config
	random   *rand.Rand
	now      time.Duration
	draining bool
	effects  []Effect

	peers       *peers
	lapsed      bool                 // the host's lease has run out
	linkBytes   *throttle            // that proxies send home
	unpublished ordered.Set[*member] // whom the other hosts may need news of

	addressLogs *throttle
	totalLogs   *rate.Limiter
	unlogged    int // lines that were dropped, and not yet reported
	unloggedAt  time.Duration
}

func newEnv(config Config) *env {
	return &env{
		config: config, peers: newPeers(), random: rand.New(config.Random), linkBytes: newLinkThrottle(config.Limits),
		addressLogs: newThrottle(addressLogRate, addressLogBurst), totalLogs: rate.NewLimiter(totalLogRate, totalLogBurst),
	}
}

func (e *env) emit(effect Effect) { e.effects = append(e.effects, effect) }

// send drops a message for somebody who has gone, or has yet to connect.
func (e *env) send(m *member, message proto.Message) {
	switch {
	case m == nil:
	case m.link != 0:
		e.emit(Send{m.link, message})
	case m.isProxy():
		e.sendHome(m, message)
	}
}

// closeLink ends a member's connection, here or at their home.
func (e *env) closeLink(m *member) {
	if m.link != 0 {
		e.emit(Close{m.link})
	} else if m.isProxy() {
		e.toHost(m.original.Home, peer.Disconnect{ID: m.original.ID})
	}
}

// clustered reports whether this host is one of several.
func (e *env) clustered() bool { return e.config.Host != 0 }

// isOpen reports whether other hosts should send players and rooms here.
func (e *env) isOpen() bool { return !e.draining && !e.lapsed }

// toHost drops a message for a host that is not linked.
func (e *env) toHost(host record.HostID, message peer.Message) {
	if e.peers.host(host) != nil {
		e.emit(ToHost{host, message})
	}
}

func (e *env) broadcast(message peer.Message) {
	for _, h := range e.peers.hosts {
		e.emit(ToHost{h.id, message})
	}
}

// publish has the other hosts hear of a change to a member when this step ends.
func (e *env) publish(m *member) {
	if e.clustered() {
		e.unpublished.Add(m)
	}
}

// available reports whether an invitation would take a member from nobody else, on any host.
func (e *env) available(m *member) bool {
	return m.availableHere() && !slices.ContainsFunc(e.peers.byPerson[e.personOf(m)], func(p *presence) bool { return p.Busy })
}

// tell says a line of the lobby's own to one member.
func (e *env) tell(m *member, format string, args ...any) {
	e.send(m, proto.Chat{From: proto.HostName, Text: fmt.Sprintf(format, args...)})
}

// log writes a line that a visitor caused, within their address's share of the log.
func (e *env) log(cause netip.Prefix, line Log) {
	if e.addressLogs.allow(e.now, cause) && e.totalLogs.AllowN(asTime(e.now), 1) {
		e.emit(line)
	} else {
		e.unlogged++
	}
}

// sweepLog says, at most once a minute, how many lines were dropped.
func (e *env) sweepLog() {
	e.addressLogs.prune(e.now)
	if e.unlogged > 0 && e.now >= e.unloggedAt {
		e.emit(Log{Event: "log lines dropped", Detail: fmt.Sprint(e.unlogged)})
		e.unlogged, e.unloggedAt = 0, e.now+time.Minute
	}
}
