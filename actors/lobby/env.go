package lobby

import (
	"fmt"
	"math/rand/v2"
	"net/netip"
	"time"

	"golang.org/x/time/rate"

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

	addressLogs *throttle
	totalLogs   *rate.Limiter
	unlogged    int // lines that were dropped, and not yet reported
	unloggedAt  time.Duration
}

func newEnv(config Config) *env {
	return &env{
		config: config, random: rand.New(config.Random),
		addressLogs: newThrottle(addressLogRate, addressLogBurst), totalLogs: rate.NewLimiter(totalLogRate, totalLogBurst),
	}
}

func (e *env) emit(effect Effect) { e.effects = append(e.effects, effect) }

// send drops a message for somebody who has gone, or has yet to connect.
func (e *env) send(m *member, message proto.Message) {
	if m != nil && m.link != 0 {
		e.emit(Send{m.link, message})
	}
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
