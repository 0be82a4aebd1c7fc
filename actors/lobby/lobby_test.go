package lobby

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

func TestNewcomersAreAskedWhoTheyAre(t *testing.T) {
	c := newWorld(t).dial()
	for _, m := range []proto.Message{
		proto.Ping, proto.Start, proto.Leave, proto.IAmBot, play("attic"), proto.Say{Text: "/help"},
		proto.Intro{Port: 1}, proto.Intro{Port: 1, Name: "c\x1b[2J"},
	} {
		equal(t, c.send(m).transcript(), string(proto.NotIntroduced)+"\n")
		c.heard = nil
	}
}

func TestThe2011Lobby(t *testing.T) {
	w := newWorld(t)
	a, b, c := w.classic("a"), w.classic("b"), w.classic("c")
	for _, m := range []proto.Message{proto.Start, proto.Ack, proto.AskRooms, play("attic"), proto.Intro{Port: 1, Name: "d"}} {
		b.hears().send(m).hears(string(proto.NotUnderstood))
	}
	b.say("gl hf\x1b.").hears("WUT PPL SAYZ b\tgl hf.\n")
	a.send(proto.Start)
	equal(t, last[proto.Seed](a), last[proto.Seed](c))
	a.hears("WELCUM a,", "b\tgl hf.", "a\t127.0.0.1:5001\nb\t127.0.0.1:5002\nc\t127.0.0.1:5003\n\n"+string(proto.StartSoon),
		"SEED R", "127.0.0.1:5002 AT STARBOARD N 127.0.0.1:5003 AT LARBOARD")
	equal(t, a.send(proto.Ack).closed, true)

	// Their names are free, and their game holds up no other.
	w.classic("b").send(proto.Start).hears("WELCUM b", "127.0.0.1:5004 AT STARBOARD N 127.0.0.1:5004")
	w.pass(room.AckTimeout)
	equal(t, b.closed && c.closed, true)
}

func TestTakenNames(t *testing.T) {
	w := newWorld(t, withRecords)
	w.classic("Zoë").say("/join attic")
	c := w.dial()
	for _, name := range []proto.Name{"ZOË", "LolGrid", "Owned"} {
		c.intro(name).hears(string(proto.NameTaken))
	}
	c.intro("free").hears("WELCUM free")
	w.hosted(Visitor{Account: 8}).join("owned").hears(string(proto.NameTaken))
	w.hosted(Visitor{Account: 7}).join("owned").hears("WELCUM owned", "UR IN main")
}

func TestTheSilentAreDroppedButAFreezeIsForgiven(t *testing.T) {
	w := newWorld(t)
	a, b := w.classic("a"), w.classic("b")
	b.quiet = true
	w.pass(3 * time.Second)
	w.clock += time.Hour
	w.Tick(w.clock)
	w.collect()
	w.pass(time.Second)
	equal(t, a.closed || b.closed, false)
	w.pass(time.Second)
	equal(t, b.closed, true)
	equal(t, len(last[proto.Roster](a)), 1)
}

func TestLimits(t *testing.T) {
	limited := func(t *testing.T) *world {
		return newWorld(t, func(c *Config) {
			c.Limits = Limits{
				Players: 4, Rooms: 1, TotalRooms: 9, Bots: 2, TotalBots: 9,
				Watchers: 1, ChatRate: 1, ChatBurst: 4, Intro: 9 * time.Second,
			}
		})
	}
	t.Run("players", func(t *testing.T) {
		w := limited(t)
		a := w.person("a").say("/bot")
		w.person("b")
		w.person("c")
		w.classic("d").refused("lolgrid\tThis host is full")
		w.person("d").refused("NO U CANT: This host is full")
		a.say("/bot").hears("This host is full")
		w.hosted(Visitor{Admin: true}).join("boss").hears("WELCUM")
	})
	t.Run("rooms", func(t *testing.T) {
		w := limited(t)
		a, b := w.person("a", play("attic")), w.person("b", play("attic"))
		a.say("/join main").say("/private").hears("as many rooms as one player may (1)")
		b.hangUp()
		equal(t, a.say("/join cellar").room().Name, "cellar")
	})
	t.Run("bots", func(t *testing.T) {
		a := limited(t).person("a")
		a.say("/bot 1 3").hears("a player can have 2")
		a.say("/bot 1 2").say("/bot").hears("a player can have 2")
	})
	t.Run("watchers", func(t *testing.T) {
		w := limited(t)
		w.person("a", watch(""))
		w.person("b", watch("")).refused("all the watchers it takes (1)")
	})
	t.Run("chat", func(t *testing.T) {
		w := limited(t)
		a, b := w.person("a"), w.person("b")
		a.say("1").say("2").say("3").say("4").say("fifth").hears("too fast")
		a.send(play("attic")).hears("too fast")
		b.neverHeard("fifth")
		w.pass(time.Second)
		a.say("sixth").hears("a\tsixth")
	})
	t.Run("intro", func(t *testing.T) {
		w := limited(t)
		c := w.dial()
		w.pass(8 * time.Second)
		equal(t, c.send(proto.Ping).closed, false)
		w.pass(time.Second)
		c.refused("did not introduce yourself within 9s")
	})
	t.Run("line", func(t *testing.T) {
		limited(t).classic("a").say(strings.Repeat("x", proto.MaxLine-len("I SAYZ "))).hears("too long")
	})
}

func TestDrainWaitsForResultsToBeSaved(t *testing.T) {
	w := newWorld(t, withRecords)
	a, b := w.account(1, "a"), w.account(2, "b")
	a.send(proto.Start)
	w.Drain(w.clock)
	a.end(proto.Report{})
	b.end(proto.Report{})
	equal(t, w.Drained(), false)
	w.complete(GameSaved{Request: take[SaveGame](w)[0]})
	equal(t, w.Drained(), true)
}

func TestDrainLetsGamesEnd(t *testing.T) {
	w := newWorld(t)
	a, b := w.person("a").send(proto.Start), w.classic("b")
	w.Drain(w.clock)
	w.collect()
	b.hears("shutting down")
	w.person("c").refused("shutting down")
	equal(t, w.Drained(), false)
	a.end(proto.Report{})
	equal(t, w.Drained(), true)
	a.hears().send(proto.Start).hears("cannot start")
	w.Shutdown()
	w.collect()
	a.refused("NO U CANT: This host is shutting down")
	b.refused("lolgrid\tThis host is shutting down")
}

func TestCensus(t *testing.T) {
	w := newWorld(t)
	w.classic("old").send(proto.Start)
	a := w.person("a").say("/bot 1 2")
	w.connectBots()
	a.send(proto.Start)
	w.person("b", play("attic"))
	w.person("c", watch("attic"))
	w.dial()
	w.complete(GameSaved{Err: errors.New("full")})
	equal(t, w.Census(), Census{Players: 2, Watchers: 1, Bots: 2, Rooms: 2, Games: 1, Finished: 1, FailedSaves: 1})
}

func TestReservedNames(t *testing.T) {
	w := newWorld(t, withRecords)
	for _, name := range []proto.Name{"bot:rex", "~alice"} {
		w.person(name).hears(string(proto.NotIntroduced))
		w.classic(name).hears(string(proto.NotIntroduced))
	}
	w.person("l\u043elgrid").hears(string(proto.NameTaken))
	w.account(7, "~old").hears("WELCUM")

	w.person("bot:rex", proto.IAmBot).hears("WELCUM")
	a := w.person("a", private).say("/bot")
	equal(t, a.room().Seats[1].Name, "bot:tux")
	w.person("bot:tux", proto.IAmBot).hears(string(proto.NameTaken))
}

func TestNicknamesThatLookAlikeStayTheirOwners(t *testing.T) {
	w := newWorld(t, withRecords)
	latin, cyrillic := w.account(7, "owned").hears("WELCUM"), w.account(9, lookAlike).hears("WELCUM")
	w.account(7, "OWNED", private).hears(string(proto.NameTaken))
	w.hosted(Visitor{Admin: true}).join("boss").say("/ban " + string(lookAlike))
	equal(t, cyrillic.closed && !latin.closed, true)
}

// explosive is a store that panics when it is asked about one name.
type explosive struct{ records }

func (e explosive) Owner(name proto.Name) record.AccountID {
	if name == "boom" {
		panic("boom")
	}
	return e.records.Owner(name)
}

func (w *world) panicsAndRecovers(event proto.Event) {
	defer func() {
		equal(w, recover() != nil, true)
		w.Recover()
		w.collect()
	}()
	w.Handle(w.clock, event)
}

func TestAPanicCostsOnePlayerOrOneRoom(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Records = explosive{} })
	a, b := w.person("a", play("attic")).say("/bot"), w.person("b")
	w.connectBots()
	a.send(proto.Start)
	c := w.dial()
	w.panicsAndRecovers(proto.Heard{Link: c.link, Message: proto.Intro{Port: 1, Name: "boom"}})
	c.refused("fault of its own")
	equal(t, a.closed, false)

	w.rooms.byName["attic"].Room = nil
	w.panicsAndRecovers(proto.Heard{Link: a.link, Message: proto.Ack})
	a.refused("fault of its own")
	equal(t, w.Census(), Census{Players: 1, Rooms: 1})
	equal(t, b.closed, false)
	w.empty()
}
