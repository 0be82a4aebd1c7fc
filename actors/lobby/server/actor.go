package server

import (
	"context"
	"sync"
	"time"

	"github.com/lolgrid/lolgrid/actors/background"
	"github.com/lolgrid/lolgrid/actors/cluster"
	"github.com/lolgrid/lolgrid/actors/headless"
	"github.com/lolgrid/lolgrid/actors/link"
	"github.com/lolgrid/lolgrid/actors/lobby"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/ringlink"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/actors/relay"
	"github.com/lolgrid/lolgrid/actors/thinking"
	"github.com/lolgrid/lolgrid/proto"
)

// maxRecoveries bounds the attempts after one panic, since recovering may panic too.
const maxRecoveries = 3

// actor is the goroutine that owns the lobby.
type actor struct {
	ctx     context.Context
	tasks   sync.WaitGroup
	log     *logger
	hub     *link.Hub
	ringHub *link.Hub // for the links of refereed games
	relay   *relay.Relay
	storage *storage // nil if the host stores nothing

	events     chan linkEvent
	ringEvents chan proto.Event
	results    chan lobby.Result
	census     chan chan<- Census
	drain      chan struct{}
	drained    chan struct{} // closed by the actor

	cluster       Cluster
	clusterEvents chan clusterEvent
	roomQueries   chan roomQuery

	// Only the actor's goroutine uses the rest.
	lease      record.Lease
	leaseUntil time.Time // zero once it has passed
	links      map[record.HostID]*cluster.Link
	lobby      *lobby.Lobby
	origin     time.Time
	outbox     proto.Effects
	answers    []lobby.Result // to effects that took no time
	bots       map[room.PlayerID]context.CancelFunc
	runBot     func(context.Context, network.Network, headless.Config) error
	load       load

	ringLinks  *ringlink.Links
	ringOutbox proto.Effects
	thinking   *thinking.Budget
	gate       *background.Gate
}

func (a *actor) now() time.Duration { return time.Since(a.origin) }

func (a *actor) run() {
	timer, due := time.NewTimer(proto.Never), proto.Never
	defer timer.Stop()
	announceDrained := sync.OnceFunc(func() { close(a.drained) })
	for {
		select {
		case event := <-a.events:
			a.step(func() { a.handle(event) })
		case event := <-a.ringEvents:
			a.step(func() { a.ringLinks.Handle(event) })
		case event := <-a.clusterEvents:
			a.step(func() { a.handleCluster(event) })
		case query := <-a.roomQueries:
			query.answer <- a.lobby.HasRoom(query.name)
		case result := <-a.results:
			a.step(func() { a.lobby.Complete(a.now(), result) })
		case <-timer.C:
			a.lobby.SlowDown(a.load.slowdown(a.now(), a.now()-due, len(a.events)+a.gate.Waiting()))
			due = proto.Never
			a.step(func() { a.lobby.Tick(a.now()) })
		case <-a.drain:
			a.step(func() { a.lobby.Drain(a.now()) })
		case answer := <-a.census:
			a.step(func() { answer <- a.lobby.Census() })
			close(answer)
		case <-a.ctx.Done():
			a.step(a.lobby.Shutdown)
			a.hub.Close()
			a.ringHub.Close()
			if a.storage != nil {
				close(a.storage.backlog)
			}
			return
		}
		if a.lobby.Drained() {
			announceDrained()
		}
		if next := a.lobby.Deadline(); next != due {
			due = next
			timer.Reset(due - a.now())
		}
	}
}

// step calls into the lobby, and carries out its effects. A panic costs only the
// player or the room that the lobby was serving.
func (a *actor) step(call func()) {
	a.log.guard("lobby", a.checkWallClock)
	for range 1 + maxRecoveries {
		if a.log.guard("lobby", call) {
			break
		}
		call = a.lobby.Recover
	}
	for _, effect := range a.lobby.Effects() {
		a.log.guard("lobby effect", func() { a.carryOut(effect) })
	}
	a.hub.Do(a.outbox.Take())
	a.ringHub.Do(a.ringOutbox.Take())
	if len(a.answers) > 0 {
		answer := a.answers[0]
		a.answers = a.answers[1:]
		a.step(func() { a.lobby.Complete(a.now(), answer) })
	}
}

func (a *actor) handle(event linkEvent) {
	if a.now()-event.at >= staleAfter {
		a.lobby.FellBehind()
	}
	accepted, ok := event.Event.(proto.Accepted)
	if !ok || accepted.Listener != hostedListener {
		a.lobby.Handle(a.now(), event.Event)
	} else if visitor, open := a.relay.Visitor(accepted.Remote.Addr()); open {
		a.lobby.Admit(a.now(), accepted, visitor)
	} else {
		a.outbox.Close(accepted.Link)
	}
}

// carryOut gathers what is said on the links, so that each gets one write for the step.
func (a *actor) carryOut(effect lobby.Effect) {
	switch e := effect.(type) {
	case lobby.Send:
		a.outbox.Send(e.Link, e.Message)
	case lobby.Close:
		a.outbox.Close(e.Link)
	case lobby.Probe:
		a.probe(e)
	case lobby.OpenPorts:
		ports, err := a.relay.OpenPorts(e)
		if err != nil {
			a.log.failure("no ring port", "error", err)
		}
		a.answers = append(a.answers, lobby.PortsOpened{Game: e.Game, Ports: ports})
	case lobby.Route:
		a.relay.Route(e)
	case lobby.RouteToHost:
		a.ringLinks.Add(e)
		a.relay.RouteToHost(e)
	case lobby.Call:
		a.ringLinks.Call(e)
	case lobby.Penalty:
		a.ringLinks.SendPenalty(e)
	case lobby.CutLinks:
		a.hub.Do(a.outbox.Take()) // The player hears why before their ring falls silent.
		a.relay.CutLinks(e)
		a.ringLinks.Cut(e)
	case lobby.CheckLinks:
		a.answers = append(a.answers, lobby.LinksChecked{Game: e.Game, Linked: a.relay.Linked(e)})
	case lobby.Release:
		a.relay.Release(e.Game)
		a.ringLinks.Release(e.Game)
	case lobby.RunBot:
		a.startBot(e)
	case lobby.StopBot:
		a.bots[e.Bot]()
		delete(a.bots, e.Bot)
	case lobby.SaveGame, lobby.LoadRating, lobby.FindAccount, lobby.SaveBan, lobby.LiftBan, lobby.StrikeRow:
		if !a.storage.add(e) {
			a.answers = append(a.answers, failed(e, errStoreBusy))
		} else if save, ok := e.(lobby.SaveGame); ok && a.storage.stalled.Load() {
			a.answers = append(a.answers, lobby.SaveDelayed{Request: save})
		}
	case lobby.ToHost:
		if link := a.links[e.Host]; link != nil { // It may have ended in this very step.
			link.Send(e.Message)
		}
	case lobby.FindRoom:
		a.findRoom(e)
	case lobby.ReleaseRoom:
		a.releaseRoom(e)
	case lobby.DropDetached:
		a.dropDetached(e)
	case lobby.Log:
		a.log.line(e)
	}
}

func (a *actor) probe(e lobby.Probe) {
	a.tasks.Go(func() {
		result := lobby.Probed{Player: e.Player}
		a.log.guard("probe", func() {
			ctx, cancel := context.WithTimeout(a.ctx, lobby.ProbeTimeout)
			defer cancel()
			if conn, err := (network.TCP{}).Dial(ctx, e.Address.String()); err == nil {
				_ = conn.Close()
				result.Open = true
			}
		})
		send[lobby.Result](a.ctx, a.results, result)
	})
}

func (a *actor) startBot(e lobby.RunBot) {
	ctx, stop := context.WithCancel(a.ctx)
	a.bots[e.Bot] = stop
	a.tasks.Go(func() {
		a.log.guard("bot", func() {
			net := a.relay.Admit(lobby.Visitor{Bot: e.Bot})
			defer net.Close()
			err := a.runBot(ctx, net, headless.Config{Lobby: network.Lobby, Name: e.Name, Level: e.Level, Budget: a.thinking, Gate: a.gate})
			if err != nil && ctx.Err() == nil {
				a.log.failure("bot stopped", "player", e.Name, "error", err)
			}
		})
		send[lobby.Result](ctx, a.results, lobby.BotEnded{Bot: e.Bot})
	})
}
