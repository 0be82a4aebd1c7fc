package lobby

import (
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

func (w *world) rankedDuel() (a, b *client) {
	a, b = w.rated(1, "a", 1000), w.rated(2, "b", 1000)
	a.say("/challenge b")
	b.accept()
	return a.accept(), b
}

func TestNobodyIsInvitedOutOfARankedMatch(t *testing.T) {
	w := newWorld(t, withRecords)
	a, b := w.rankedDuel()
	c := w.rated(3, "c", 1000)
	for range a.room().FirstTo {
		c.say("/challenge a").hears("cannot take a challenge now")
		a.heard = nil
		w.passUntilStart(a)
		b.end(proto.Report{})
		a.end(proto.Report{Won: true})
	}
	c.say("/challenge a").hears("You challenged a")
}

func TestADuelistCannotComeBackWithoutATrack(t *testing.T) {
	w := newWorld(t, withRecords)
	a, b := w.rankedDuel()
	b.send(proto.Leave)
	w.hosted(Visitor{Account: 2, Tunnel: true}).level1("b", play(a.room().Name)).refused("ranked duel")
}

func TestAPlayerWhoNeverReturnsHoldsUpNoOtherRoom(t *testing.T) {
	w := newWorld(t)
	master := w.person("master")
	late := w.person("late", private).send(proto.Start, proto.Ack, proto.Report{}, play(proto.MainRoom))
	master.send(proto.Start)
	w.pass(5 * time.Second)
	master.hears(string(proto.StartSoon))
	equal(t, len(all[proto.Neighbours](late)), 1)
}

func TestSittingDownAgainPutsOffNoStart(t *testing.T) {
	w := newWorld(t)
	master, late := w.person("master"), w.person("late")
	master.send(proto.Start)
	late.send(proto.Ack, proto.Report{}, watch(proto.MainRoom), play(proto.MainRoom))
	master.end(proto.Report{Won: true})
	master.hears().send(proto.Start)
	w.pass(5 * time.Second)
	master.hears(string(proto.StartSoon))
}

func TestAFalseWinStopsTheGame(t *testing.T) {
	for name, playOn := range map[string]func(*world, *client){
		"the other wins": func(_ *world, honest *client) { honest.send(proto.Report{Won: true}) },
		"the other plays on": func(w *world, honest *client) {
			for clock := time.Second; clock <= room.ReturnTimeout; clock += time.Second {
				honest.send(proto.Track{Chunk: replay.NewChunk(clock, nil)})
				w.pass(time.Second)
			}
			honest.send(proto.Report{})
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, withRecords)
			honest, liar := w.account(1, "honest"), w.hosted(Visitor{Account: 2, Tunnel: true}).level1("liar")
			honest.send(proto.Start, proto.Ack)
			liar.end(proto.Report{Won: true})
			playOn(w, honest)
			equal(t, honest.closed, false)
			equal(t, honest.seats(), "honest waiting 0 0 0 0, liar waiting 0 0 0 0")
			equal(t, len(take[SaveGame](w)), 0)
		})
	}
}

func TestSavedGamesHaveABoundForEachAddress(t *testing.T) {
	w := newWorld(t, withRecords)
	playOnce := func(addresses ...string) *client {
		var players []*client
		for i, address := range addresses {
			visitor := Visitor{Account: 1 + record.AccountID(i), Address: ip(address)}
			players = append(players, w.hosted(visitor).join(proto.Name("p").Numbered(i+2)))
		}
		players[0].send(proto.Start)
		for _, c := range players {
			c.end(proto.Report{})
		}
		for _, c := range players {
			c.send(proto.Leave)
		}
		return players[0]
	}
	for range saveBurst {
		playOnce(rude, rude)
	}
	equal(t, len(take[SaveGame](w)), saveBurst)
	playOnce(rude, rude).hears("not saved")
	equal(t, len(take[SaveGame](w)), 0)
	playOnce(rude, polite)
	equal(t, len(take[SaveGame](w)), 1)
}

func TestFreshKeysCannotKeepTheQueueWaiting(t *testing.T) {
	w := newWorld(t, withRecords)
	queue := func(id int, address string) *client {
		visitor := Visitor{Account: record.AccountID(100 + id), Address: ip(address)}
		return w.hosted(visitor).join(proto.Name("p").Numbered(id+2), idle).send(proto.Queue{Queued: true})
	}
	for id := 1; id <= 30; id++ {
		queue(id, rude)
	}
	w.pass(invitationTime + 2*time.Second)
	decoy := queue(31, rude)
	w.pass(time.Second)
	equal(t, queue(0, polite).queued(), true)
	decoy.hears("Too many players from your address")
	w.pass(30 * declineCooldown)
	equal(t, queue(32, rude).queued(), true)
}
