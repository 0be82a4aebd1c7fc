package host

import (
	"maps"
	"math"
	"net/netip"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/background"
	"github.com/lolgrid/lolgrid/actors/thinking"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	// trafficFactor is how many bytes on the wire are allowed for each byte of terminal
	// input. They carry ssh's own packets, OpenSSH's decoy keys, tunnels and the lobby.
	trafficFactor = 8
	// One address may use 1/addressLogShare of the limit on log lines.
	addressLogShare = 5
)

func trafficFor(input int) int { return min(input, math.MaxInt/trafficFactor) * trafficFactor }

// limiter keeps the limits that span connections: for each address, and in all.
type limiter struct {
	limits              Limits
	connections         quota
	traffic, input, cpu rate.Limiter
	queue               background.Queue
	gate                *background.Gate
	longReplays         quota
	decoding            *semaphore.Weighted

	mu        sync.Mutex
	addresses map[netip.Prefix]*allowance
	lastSweep time.Time
}

// allowance is what one address may still use. It outlives that address's
// connections, so neither a new session nor a new key resets it.
type allowance struct {
	connections, detached   quota // detached counts the visits that wait for a terminal
	connects, storage, logs rate.Limiter
	traffic, input, cpu     throttle
	lobbyLinks              rate.Limiter
	longReplays             quota
	reviews                 thinking.Queue
	gate                    *background.Gate
}

func newLimiter(limits Limits) *limiter {
	queue := background.NewQueue(cores)
	return &limiter{
		limits:      limits,
		connections: quota{limit: limits.Connections},
		traffic:     perMinute(trafficFor(limits.TotalInputPerMinute)),
		input:       perMinute(limits.TotalInputPerMinute),
		cpu:         perMinute(int(limits.TotalCPUPerMinute.Microseconds())),
		queue:       queue,
		gate:        background.NewGate(cores, queue),
		longReplays: quota{limit: totalLongReplays},
		decoding:    semaphore.NewWeighted(maxDecoding),
		addresses:   map[netip.Prefix]*allowance{},
	}
}

// acquire counts a new connection and returns its address's allowance, or else the reason
// to refuse it. The caller passes the allowance to release when the connection ends.
func (l *limiter) acquire(address netip.Addr) (*allowance, *closeReason) {
	if !l.connections.take() {
		return nil, errFull
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	switch a := l.allowanceOf(address); {
	case !a.connects.Allow():
		l.connections.release()
		return nil, errConnectionRate
	case !a.connections.take():
		l.connections.release()
		return nil, errAddressConnections
	default:
		return a, nil
	}
}

func (l *limiter) release(a *allowance) {
	a.connections.release()
	l.connections.release()
}

// mayStore takes bytes from what an address may store, if it has that many left.
func (l *limiter) mayStore(address netip.Addr, bytes int) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.allowanceOf(address).storage.AllowN(time.Now(), bytes)
}

func (l *limiter) allowanceOf(address netip.Addr) *allowance {
	prefix := proto.SubscriberPrefix(address)
	if !prefix.IsValid() {
		return l.newAllowance() // each connection from loopback counts as an address of its own
	}
	if time.Since(l.lastSweep) > time.Minute {
		l.lastSweep = time.Now()
		maps.DeleteFunc(l.addresses, func(_ netip.Prefix, a *allowance) bool { return a.unused() })
	}
	if l.addresses[prefix] == nil {
		l.addresses[prefix] = l.newAllowance()
	}
	return l.addresses[prefix]
}

func (l *limiter) newAllowance() *allowance {
	return &allowance{
		connections: quota{limit: l.limits.AddressConnections},
		detached:    quota{limit: l.limits.AddressConnections},
		connects:    perMinute(l.limits.ConnectionsPerMinute),
		lobbyLinks:  perMinute(l.limits.ConnectionsPerMinute),
		longReplays: quota{limit: addressLongReplays},
		reviews:     thinking.NewQueue(),
		gate:        l.gate.ForGroup(),
		storage:     newRate(l.limits.AddressStoragePerHour, time.Hour),
		logs:        perMinute(max(l.limits.LogLinesPerMinute/addressLogShare, 1)),
		traffic:     newThrottle(trafficFor(l.limits.AddressInputPerMinute), &l.traffic),
		input:       newThrottle(l.limits.AddressInputPerMinute, &l.input),
		cpu:         newThrottle(int(l.limits.AddressCPUPerMinute.Microseconds()), &l.cpu),
	}
}

// unused reports whether the allowance equals a new one, and so can be forgotten.
func (a *allowance) unused() bool {
	rates := []*rate.Limiter{&a.connects, &a.lobbyLinks, &a.storage, &a.logs, &a.traffic.own, &a.input.own, &a.cpu.own}
	refilling := slices.ContainsFunc(rates, func(r *rate.Limiter) bool { return r.Tokens() < float64(r.Burst()) })
	return !refilling && a.connections.taken() == 0 && a.detached.taken() == 0
}
