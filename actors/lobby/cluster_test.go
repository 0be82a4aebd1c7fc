package lobby

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

const thisHost, otherHost record.HostID = 1, 2

// laterMode is one that only a later release knows.
const laterMode engine.Mode = 200

// newLinkedWorld is one of two hosts, with a lease for an hour. The test plays the other.
func newLinkedWorld(t tester) *world {
	w := newWorld(t, func(c *Config) { c.Host = thisHost })
	w.unchecked = true // The checks know nothing of proxies.
	w.leaseUntil(time.Hour)
	w.HandleCluster(w.clock, HostLinked{otherHost})
	w.otherHostSays(peer.Status{Open: true})
	return w
}

func (w *world) leaseUntil(until time.Duration) {
	w.HandleCluster(w.clock, LeaseRenewed{record.Lease{Host: thisHost, Epoch: 1}, until})
	w.collect()
}

func (w *world) otherHostSays(messages ...peer.Message) {
	for _, message := range messages {
		w.HandleCluster(w.clock, HostHeard{otherHost, message})
		w.collect()
	}
}

// answerLookup says that this host has the one room that the lobby has asked about.
func (w *world) answerLookup(saved []byte) {
	w.Helper()
	lookups := take[FindRoom](w)
	equal(w, len(lookups), 1)
	w.complete(RoomFound{Request: lookups[0], Owner: record.RoomOwner{Host: thisHost, Saved: saved}})
}

// proxy seats a member of the other host, whose account has the same number as their id.
func (w *world) proxy(id room.PlayerID, address string, join proto.Join) {
	name := proto.Name(fmt.Sprint("p", id))
	player := room.Player{
		ID: id, Name: name, Key: name.Key(), Kind: proto.Person, Level: 2, Account: record.AccountID(id),
		RealAddress: ip(address), Endpoint: room.Endpoint{Hosted: true}, Connected: true,
	}
	w.otherHostSays(peer.Introduce{Player: player}, peer.Enter{ID: id, Search: peer.Search{Join: join, Hops: 1, Left: searchTime}})
}

func savedWithAnn(mode engine.Mode) []byte {
	text, _ := json.Marshal(savedRoom{
		Settings: room.Settings{Mode: mode},
		Seats:    []savedSeat{{Name: "ann", Kind: proto.Person, Level: 2, Account: 1, Hosted: true}},
	})
	return text
}

// The database may still name this host for a room whose release is on its way.
func TestARoomOpensOnlyAfterItWasClaimed(t *testing.T) {
	w := newLinkedWorld(t)
	watcher, player := w.person("watcher", watch("den")), w.person("player", play("den"))
	w.answerLookup(nil)
	watcher.refused("no such room")
	equal(t, w.HasRoom("den"), false)
	w.pass(time.Second)
	w.answerLookup(nil)
	equal(t, player.room().Name, "den")
}

func TestARoomThatIsAdoptedAfterTheLeaseRanOutStartsNoGame(t *testing.T) {
	w := newLinkedWorld(t)
	w.otherHostSays(peer.Adopt{Room: "den"})
	w.leaseUntil(0)
	w.answerLookup(savedWithAnn(engine.Classic))
	w.account(1, "ann", play("den")).send(proto.Start).hears("The game cannot start")
}

// The claim has taken the room's settings and scores out of the database.
func TestADrainingHostPassesOnARoomThatItWasClaiming(t *testing.T) {
	w := newLinkedWorld(t)
	w.otherHostSays(peer.Adopt{Room: "den"})
	w.Drain(w.clock)
	w.pass(2 * sweepInterval)
	equal(t, w.Drained(), false)

	w.answerLookup(savedWithAnn(engine.Classic))
	w.pass(resultsTime + 3*sweepInterval)
	releases := take[ReleaseRoom](w)
	equal(t, len(releases), 1)
	equal(t, strings.Contains(string(releases[0].Saved), `"ann"`), true)
	w.complete(RoomReleased{Request: releases[0]})
	w.pass(sweepInterval)
	equal(t, w.Drained(), true)
}

func TestAModeOfALaterReleaseIsListedAndAdopted(t *testing.T) {
	w := newLinkedWorld(t)
	w.otherHostSays(peer.Room{Name: "hall", Summary: room.Summary{Mode: laterMode, Players: 1}}, peer.Adopt{Room: "den"})
	w.answerLookup(savedWithAnn(laterMode))
	w.account(1, "ann", play("den")).send(proto.Start).hears(string(proto.StartSoon)).say("/rooms").hears("hall: 1")
}

func TestAPlayerWhoComesBackToTheirProxysSeatHasAChatRate(t *testing.T) {
	w := newLinkedWorld(t)
	w.proxy(1, polite, play("den"))
	w.answerLookup(nil)
	w.otherHostSays(peer.Depart{ID: 1, Reason: peer.Dropped})
	back := w.account(1, "p1", play("den"))
	for range DefaultLimits.ChatBurst {
		back.say("spam")
	}
	back.say("spam").hears("too fast")
}

// A link between hosts ends if 32 MiB wait on it, and takes every game that crosses it along.
func TestOneAddressCannotFillTheLinkToAnotherHost(t *testing.T) {
	w := newLinkedWorld(t)
	players := room.PlayerID(DefaultLimits.AddressPlayers)
	bystander := players + 1
	w.proxy(bystander, polite, play("den"))
	w.answerLookup(nil)
	for id := range players {
		w.proxy(id+1, rude, watch("den"))
	}
	line := proto.Say{Text: strings.Repeat("a", 200)}.Append(nil)
	sent, dropped := 0, map[room.PlayerID]bool{}
	count := func() {
		for _, effect := range take[ToHost](w) {
			switch said := effect.Message.(type) {
			case peer.Deliver:
				sent += len(said.Lines)
			case peer.Disconnect:
				dropped[said.ID] = true
			}
		}
	}
	for id := range players {
		for range DefaultLimits.ChatBurst / 2 {
			w.otherHostSays(peer.Forward{ID: id + 1, Line: line, ToSeat: true})
		}
		count()
	}
	w.pass(time.Second)
	count()
	if sent > 16<<20 || len(dropped) == 0 || dropped[bystander] {
		t.Errorf("%d MiB were sent at once, and these were dropped: %v", sent>>20, dropped)
	}
}

func TestAKickMovesWithItsRoom(t *testing.T) {
	old := newLinkedWorld(t)
	master := old.account(1, "ann", play("den"))
	old.answerLookup(nil)
	old.account(2, "rex", play("den"))
	master.say("/kick rex")
	old.Drain(old.clock)
	old.HandleCluster(old.clock, GraceEnded{})
	old.collect()

	w := newLinkedWorld(t)
	w.otherHostSays(peer.Adopt{Room: "den"})
	w.answerLookup(take[ReleaseRoom](old)[0].Saved)
	w.account(1, "ann", play("den"))
	w.account(2, "rex", play("den")).refused("kicked")
	w.pass(room.KickTime)
	equal(t, w.account(2, "rex", play("den")).room().Name, "den")
}

func TestPlayersWhoWaitForOneRoomPayForOneLookup(t *testing.T) {
	w := newLinkedWorld(t)
	for id := range room.PlayerID(60) {
		w.proxy(id+1, polite, play("den"))
	}
	w.pass(5 * time.Second)
	for id := range room.PlayerID(20) {
		w.proxy(id+100, polite, play(fmt.Sprint("room", id)))
	}
	equal(t, len(take[FindRoom](w)), 21)
}

func TestManyAddressesCannotFloodTheDatabaseWithLookups(t *testing.T) {
	w := newLinkedWorld(t)
	for id := range room.PlayerID(maxLookups + 1) {
		w.proxy(id+1, fmt.Sprintf("2001:db8:%x::1", id), play(fmt.Sprint("room", id)))
	}
	lookups := take[FindRoom](w)
	equal(t, len(lookups), maxLookups)
	w.complete(RoomFound{Request: lookups[0], Owner: record.RoomOwner{Host: thisHost}})
	w.pass(time.Second)
	equal(t, len(take[FindRoom](w)), 1)
}

func TestANewcomerHasAnotherHostCheckTheirAccountOnce(t *testing.T) {
	w := newLinkedWorld(t)
	w.pass(time.Second)
	w.otherHostSays(peer.Presence{ID: 1, Person: peer.Person{Home: otherHost, ID: 1}, Account: 1})
	newcomer, checks := w.hosted(Visitor{Account: 1}), 0
	for range 10 {
		newcomer.send(proto.AskMore)
		w.otherHostSays(peer.AccountChecked{Account: 1})
	}
	for _, effect := range take[ToHost](w) {
		if _, ok := effect.Message.(peer.CheckAccount); ok {
			checks++
		}
	}
	equal(t, checks, 1)
}

func TestAWatchersLookupDoesNotKeepAPlayerFromOpeningARoom(t *testing.T) {
	w := newLinkedWorld(t)
	w.person("watcher", watch("den"))
	player := w.person("player", play("den"))
	w.complete(RoomFound{Request: take[FindRoom](w)[0]})
	w.answerLookup(nil)
	equal(t, player.room().Name, "den")
}

func TestADrainExcusesOnlyThoseWhomItCutsOff(t *testing.T) {
	for name, test := range map[string]struct {
		happen func(*world, *client)
		want   peer.Departure
	}{
		"hanging up in a game": {func(_ *world, c *client) { c.hangUp() }, peer.Dropped},
		"leaving a game":       {func(_ *world, c *client) { c.send(proto.Leave) }, peer.Dropped},
		"leaving after a game": {func(_ *world, c *client) { c.send(proto.Report{}, proto.Leave) }, peer.HomeLost},
		"the end of the grace": {func(w *world, _ *client) { w.HandleCluster(w.clock, GraceEnded{}) }, peer.HomeLost},
	} {
		t.Run(name, func(t *testing.T) {
			w := newLinkedWorld(t)
			ann := w.account(1, "ann", play("den"))
			w.complete(RoomFound{Request: take[FindRoom](w)[0], Owner: record.RoomOwner{Host: otherHost}})
			w.otherHostSays(peer.Deliver{ID: ann.id(), Lines: proto.StartSoon.Append(nil), Starts: true})
			w.Drain(w.clock)
			w.collect()
			test.happen(w, ann)
			w.collect()
			var departures []peer.Departure
			for _, effect := range take[ToHost](w) {
				if depart, ok := effect.Message.(peer.Depart); ok {
					departures = append(departures, depart.Reason)
				}
			}
			equal(t, len(departures), 1)
			equal(t, departures[0], test.want)
		})
	}
}
