// Package lobby is the lobby server as a state machine: who is here, moderation,
// and finding a room. Each room is a machine of its own, in package room.
//
// The lobby has no clock, socket or goroutine. Package server feeds it events, and
// carries out its effects.
package lobby

import (
	"math/rand/v2"
	"net/netip"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	sweepInterval = time.Second
	maxLateness   = time.Second // a later tick means that the process was frozen
	// behindAfter is how late a tick must be for the host to add much to a track's delay.
	behindAfter = 250 * time.Millisecond
)

// Config is what a lobby knows of its host.
type Config struct {
	Limits     Limits
	Random     rand.Source      // of seeds and private codes, so it must be cryptographic
	Records    record.Directory // nil if the host stores nothing
	PublicHost netip.Addr       // the host's address on the internet, if it is behind NAT
	SSHPort    uint16           // offered to players whose port is blocked; 0 for none

	Host    record.HostID // its number among several hosts; 0 for a single one
	Address netip.Addr    // where those hosts reach this one's machine
}

// Lobby is the machine. Its methods take the time, from any monotonic origin.
type Lobby struct {
	env        *env
	members    *registry
	rooms      *directory
	matchmaker *matchmaker
	moderator  *moderator
	handshake  *handshake
	router     *router
	runner     *runner
	results    *results
	online     *onlineCounter
	comebacks  *comebacks
	searcher   *searcher

	// Only one of several hosts has work for these.
	lease     *leaseholder
	publisher *publisher
	forwarder *forwarder
	proxies   *proxies
	handover  *handover

	// The lobby's own clock stops while its process is frozen, so that nobody's
	// time runs out for that.
	frozen  time.Duration
	sweepAt time.Duration

	serving *member // whose message is being handled, so that Recover knows whom to drop
}

// New returns an empty lobby.
func New(config Config) *Lobby {
	env := newEnv(config)
	rooms := newDirectory(env)
	members := newRegistry(env, rooms)
	bots := &botPool{env, members, rooms}

	l := &Lobby{env: env, members: members, rooms: rooms}
	l.matchmaker = newMatchmaker(env, members, rooms)
	l.results = &results{env: env, members: members, rooms: rooms, saves: newThrottle(saveRate, saveBurst), delayed: map[record.GameID]bool{}}
	l.runner = newRunner(env, members, rooms, l.results)
	l.comebacks = &comebacks{env: env, members: members, rooms: rooms}
	l.moderator = &moderator{env: env, members: members, rooms: rooms}
	l.online = &onlineCounter{env: env, members: members}
	l.lease = &leaseholder{env: env, members: members, rooms: rooms, asked: map[string]bool{}}
	l.searcher = &searcher{
		env: env, members: members, rooms: rooms, matchmaker: l.matchmaker, online: l.online, lease: l.lease,
		lookups: newThrottle(lookupRate, lookupBurst),
	}
	l.handshake = &handshake{
		env: env, members: members, rooms: rooms, searcher: l.searcher, moderator: l.moderator, online: l.online, comebacks: l.comebacks,
		probes: newQuota("probes", addressProbes, totalProbes), probing: map[room.PlayerID]netip.Prefix{},
	}
	l.router = &router{env, members, rooms, l.matchmaker, l.searcher, l.moderator, bots, &chat{env, members}, l.online}

	l.publisher = &publisher{env: env, members: members, rooms: rooms, online: l.online}
	l.forwarder = &forwarder{env: env, members: members, searcher: l.searcher, router: l.router}
	l.proxies = &proxies{env, members, l.searcher, l.comebacks}
	l.handover = &handover{env: env, members: members, rooms: rooms, runner: l.runner, searcher: l.searcher, lease: l.lease, bots: bots}
	return l
}

// Effects returns what the lobby has asked for since the last call.
func (l *Lobby) Effects() []Effect {
	effects := l.env.effects
	l.env.effects = nil
	return effects
}

// Handle takes an event from the network. An Accepted is a player on plain TCP.
func (l *Lobby) Handle(now time.Duration, event proto.Event) {
	l.advance(now)
	switch e := event.(type) {
	case proto.Accepted:
		m := l.members.add()
		l.members.connect(m, e)
		m.RealAddress, m.subscriber = e.Remote.Addr().Unmap(), proto.SubscriberPrefix(e.Remote.Addr())
	case proto.Heard:
		l.serving = l.members.byLink[e.Link]
		if l.serving != nil {
			l.hear(l.serving, e.Message)
		}
	case proto.Closed:
		l.serving = l.members.byLink[e.Link]
		if l.serving != nil {
			l.comebacks.drop(l.serving)
			l.handshake.offer()
		}
	}
	l.finishStep()
}

func (l *Lobby) hear(m *member, message proto.Message) {
	m.heardAt = l.env.now
	if m.asked {
		m.asked = false
		l.handshake.offer()
	}
	switch message.(type) {
	case proto.Report:
		m.reported = m.inGame
	case proto.Return:
		m.reported = false
	}
	switch {
	case m.phase == connecting:
		l.handshake.hear(m, message)
	case message == proto.Leave, message == proto.Ack && m.phase == leaving:
		l.comebacks.leave(m)
	case l.searcher.postpone(m, message), l.forwarder.forward(m, message):
	case message == proto.Ping:
		l.env.send(m, proto.Pong)
	case m.phase == leaving || !l.router.route(m, message):
		l.env.send(m, proto.NotUnderstood)
	}
}

// Admit takes the connection of a hosted player, whose address is in memory.
func (l *Lobby) Admit(now time.Duration, e proto.Accepted, visitor Visitor) {
	l.advance(now)
	m := l.members.byID[visitor.Bot]
	if visitor.Bot == 0 {
		m = l.members.add()
		m.Account, m.Admin = visitor.Account, visitor.Admin
		m.RealAddress, m.subscriber = visitor.Address, proto.SubscriberPrefix(visitor.Address)
	}
	if m == nil || m.link != 0 {
		l.env.emit(Close{e.Link})
		return
	}
	m.Endpoint.Hosted, m.Endpoint.Tunnel = true, visitor.Tunnel
	l.members.connect(m, e)
}

// Complete takes the result of an Effect.
func (l *Lobby) Complete(now time.Duration, result Result) {
	l.advance(now)
	switch r := result.(type) {
	case Probed:
		l.handshake.probed(r)
	case PortsOpened:
		l.runner.portsOpened(r)
	case LinksChecked:
		l.runner.linksChecked(r)
	case BotEnded:
		if m := l.members.byID[r.Bot]; m != nil {
			l.members.disconnect(m)
		}
	case GameSaved:
		l.results.gameSaved(r)
		for _, change := range r.Changes {
			l.members.shareRating(change.Account, record.Rating{Points: change.After, Provisional: change.Provisional})
		}
	case RatingLoaded:
		if r.Err == nil {
			l.members.shareRating(r.Request.Account, r.Rating)
		}
	case AccountFound:
		l.moderator.accountFound(r)
	case BanSaved:
		l.moderator.banSaved(r)
	case BanLifted:
		l.moderator.banLifted(r)
	case SaveDelayed:
		l.results.saveDelayed(r)
	case RoomFound:
		l.roomFound(r)
	case RoomReleased:
		l.handover.roomReleased(r)
	case DetachedDropped:
		l.comebacks.checkForHost(r.Request)
	case RowStruck:
		l.moderator.rowStruck(r)
	}
	l.finishStep()
}

// SlowDown makes live boards go out so many times less often, from 1, while the host is busy.
func (l *Lobby) SlowDown(factor float64) { l.runner.slowdown = factor }

// FellBehind says that messages have had to wait for the host, so that referees do not
// hold that against the players.
func (l *Lobby) FellBehind() { l.runner.fellBehind(l.env.now + l.frozen) }

// Tick does whatever is due.
func (l *Lobby) Tick(now time.Duration) {
	l.advance(now)
	for l.rooms.deadlines.first() <= l.env.now {
		l.rooms.changed.Add(l.rooms.deadlines.take())
	}
	if l.env.now >= l.sweepAt {
		l.sweep()
	}
	l.finishStep()
}

// sweep is the only work that visits everyone, so that a ping need not.
func (l *Lobby) sweep() {
	l.sweepAt = l.env.now + sweepInterval
	l.env.broadcast(peer.Heartbeat{})
	l.proxies.excuseStalledHomes()
	for m := range l.members.all.All() {
		l.serving = m
		l.members.expire(m)
		l.comebacks.expire(m)
		l.proxies.expire(m)
		l.env.publish(m)
	}
	l.serving = nil
	for r := range l.rooms.all.All() {
		l.rooms.changed.Add(r)
	}
	l.handshake.offer()
	l.matchmaker.sweep()
	if l.env.clustered() {
		l.searcher.sweep()
		l.handover.sweep()
		l.env.linkBytes.prune(l.env.now)
	}
	l.online.sweep()
	l.results.saves.prune(l.env.now)
	l.env.sweepLog()
}

// Deadline returns when Tick is next due, which in the empty lobby of a single host is proto.Never.
func (l *Lobby) Deadline() time.Duration {
	if l.members.all.Len() == 0 && !l.env.clustered() {
		return proto.Never
	}
	return min(l.rooms.deadlines.first(), l.sweepAt) + l.frozen
}

func (l *Lobby) advance(now time.Duration) {
	due := l.Deadline()
	switch {
	case due == proto.Never:
		l.sweepAt = now - l.frozen + sweepInterval
	case now-due > maxLateness:
		l.frozen += now - due
		l.runner.hostFroze(now - due)
	}
	l.env.now = now - l.frozen
	if now-due > behindAfter {
		l.FellBehind()
	}
	l.lease.check(now)
}

func (l *Lobby) finishStep() {
	l.serving = nil
	l.runner.run()
	for len(l.searcher.ready) > 0 {
		next := l.searcher.ready[0]
		l.searcher.ready = l.searcher.ready[1:]
		if next.from.phase == present {
			l.serving = next.from
			l.hearForSeat(next.from, next.message)
			l.serving = nil
			l.runner.run()
		}
	}
	l.publisher.flush()
	l.comebacks.answerChecks()
}

// Recover puts the lobby in order after one of its methods has panicked. It gives up
// only the room that was being stepped, or else the player who was being served and
// any room that their request had begun to change.
func (l *Lobby) Recover() {
	const reason = "The host ran into a fault of its own. Please join again."
	r, m := l.runner.stepping, l.serving
	if m != nil {
		r = l.rooms.changed.First()
	}
	l.runner.stepping, l.serving = nil, nil
	if r != nil {
		l.runner.abandon(r, reason)
	}
	if m != nil && l.members.all.Has(m) {
		l.members.refuse(m, reason)
	}
	l.finishStep()
}

// Drain tells everyone that the host is shutting down, and starts no more games.
func (l *Lobby) Drain(now time.Duration) {
	l.advance(now)
	if l.env.draining {
		return
	}
	l.env.draining = true
	for m := range l.members.all.All() {
		if m.phase == present && !m.isProxy() {
			l.env.tell(m, "%v Running games may finish; no new one will start.", errClosing)
		}
	}
	for r := range l.rooms.all.All() {
		l.rooms.edit(r).Drain()
	}
	if l.env.clustered() {
		l.handover.sweep()
	}
	l.finishStep()
}

func (l *Lobby) endGrace() {
	if l.env.clustered() {
		l.handover.graceOver = true
		l.handover.sweep()
		return
	}
	for r := range l.rooms.all.All() {
		l.rooms.edit(r).StopGame(l.env.now, errClosing)
	}
}

// Drained reports whether the last game since Drain has ended and is saved. One of
// several hosts has also handed its rooms over.
func (l *Lobby) Drained() bool {
	return l.env.draining && l.runner.running == 0 && l.results.unsaved == 0 && (l.handover.done || !l.env.clustered())
}

// Shutdown closes every link, and says why. Games that it cuts short have no result,
// and the lobby is of no further use.
func (l *Lobby) Shutdown() {
	for m := range l.members.all.All() {
		if m.link != 0 {
			l.members.sayWhy(m, string(errClosing))
			l.env.emit(Close{m.link})
		}
	}
}
