package lobby

import (
	"fmt"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

const rude, polite = "2001:db8::7", "2001:db8:1::7"

func TestAClassroomAndAThousandOnLoopbackFit(t *testing.T) {
	for address, size := range map[string]int{"198.51.100.7": 60, "127.0.0.1": 1000} {
		w := newWorld(t)
		w.unchecked = true
		for i := range size {
			c := w.from(address, proto.Name(fmt.Sprint("p", i)), private).send(proto.AddBots{Level: 1, Count: 7})
			w.connectBots()
			c.send(proto.Start)
			w.effects = nil
		}
		equal(t, w.Census(), Census{Players: size, Bots: 7 * size, Rooms: size, Games: size})
	}
}

func TestPlayersHaveABoundForEachAddress(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Limits.AddressPlayers = 2 })
	a := w.from(rude, "a").say("/bot 1 3")
	w.dialFrom("2001:db8::8", "2001:db8:2::1").intro("b")
	w.from(rude, "c").refused("at most 2 players")
	w.from(polite, "c").hears("WELCUM")
	a.hangUp()
	w.from(rude, "d").hears("WELCUM")
}

func TestRoomsAndBotsStayChargedAfterTheirOpenerLeaves(t *testing.T) {
	w := newWorld(t, func(c *Config) {
		c.Limits.AddressRooms, c.Limits.TotalRooms, c.Limits.AddressBots, c.Limits.TotalBots = 1, 2, 3, 5
	})
	opener := w.from(rude, "a", play("attic")).say("/bot 1 3")
	stayer := w.from(polite, "b", play("attic"))
	opener.hangUp()
	again := w.from(rude, "a")
	again.say("/private").hears("at most 1 open rooms").say("/bot").hears("at most 3 bots")
	stayer.say("/bot 1 3").hears("it takes 5 bots")
	w.person("c", private)
	w.person("d", private).refused("it takes 2 open rooms")
	stayer.hangUp()
	equal(t, len(again.say("/private").say("/bot 1 3").room().Seats), 4)
}

func TestQuickPlayCanBeRepeatedAtAnyLimit(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Limits.Rooms, c.Limits.AddressRooms, c.Limits.AddressBots = 1, 1, 3 })
	a := w.from(rude, "a", private)
	for range 20 {
		a.send(private, proto.AddBots{Level: 1, Count: 3}).neverHeard("WUT PPL SAYZ")
		equal(t, a.room().Seats[1].Name, "bot:rex")
		w.pass(time.Second)
	}
	equal(t, w.Census(), Census{Players: 1, Bots: 3, Rooms: 1})
}

func TestRingPortsHaveABoundForEachAddress(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Limits.AddressRingPorts = 20 })
	start := func(address, name string) *client {
		c := w.dialFrom(address, "2001:db8:2::1").intro(proto.Name(name)).say("/join " + name).say("/bot 1 15")
		w.connectBots()
		c.send(proto.Start)
		w.answer(true)
		return c
	}
	start(rude, "a").hears(string(proto.StartSoon)).hangUp()
	start(rude, "b").hears("cannot start", "at most 20 ring ports")
	start(polite, "c").hears(string(proto.StartSoon))
}

func TestProbesAndLogLinesHaveABoundForEachAddress(t *testing.T) {
	w := newWorld(t)
	for range addressLogBurst {
		w.dialFrom(rude, "2001:db8:2::1").join("a").hangUp()
	}
	equal(t, len(take[Probe](w)), addressProbes)
	equal(t, len(take[Log](w)), addressLogBurst)
	w.dialFrom(polite, "2001:db8:2::1").join("b")
	w.pass(time.Second)
	equal(t, len(take[Probe](w)), 1)
	equal(t, fmt.Sprint(take[Log](w)), "[{player joined b person} {log lines dropped  300}]")
}

func TestBotsComeAndGoUnlogged(t *testing.T) {
	w := newWorld(t)
	a := w.person("a")
	take[Log](w)
	a.say("/bot 1 15")
	w.connectBots()
	a.say("/unbot").say("/private")
	equal(t, len(take[Log](w))+len(w.running), 0)
}

func TestARoomStaysChargedToTheAddressThatOpenedIt(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Limits.AddressRooms = 1 })
	w.hosted(Visitor{Account: 1, Address: ip(polite)}).join("a", play("attic")).hangUp()
	w.hosted(Visitor{Account: 1, Address: ip(rude)}).join("a", play("attic")).send(proto.Leave)
	w.from(polite, "b", private).hears("WELCUM")
	w.from(rude, "c", private).hears("WELCUM")
	w.from(rude, "d", private).refused("at most 1 open rooms")
}
