package lobby

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

func TestAGameAndItsRematch(t *testing.T) {
	w := newWorld(t)
	a, b := w.berth(Visitor{Account: 1}).join("a"), w.berth(Visitor{Account: 2}).join("b")
	c, d := w.person("c"), w.person("d")
	a.hears().send(proto.Start)
	equal(t, a.room().Playing && a.room().Hosted, true)
	a.hears("UR IN", "PLAYERZ LIST", string(proto.StartSoon), "SEED R", "U PLAYS WIF")

	d.hangUp()
	a.end(proto.Report{Sent: 1, By: "B"})
	a.send(proto.Start)
	b.end(proto.Report{Won: true, Sent: 9})
	c.send(proto.Ack, proto.Report{Won: true, By: "c"})
	equal(t, a.seats(), "a waiting 0 3 0 1, b waiting 1 1 1 9, c waiting 0 2 0 0, d gone 0 4 0 0")
	equal(t, fmt.Sprint(take[Save](w)), "[{main [{1 a 3 0 1 0 0s} {2 b 1 1 9 0 0s} {0 c 2 0 0 0 0s} {0 d 4 0 0 0 0s}]}]")
	a.neverHeard(string(proto.StartSoon))

	c.send(proto.Return{Port: 7000})
	equal(t, a.seats(), "a playing 0 0 0 0, b playing 1 0 0 0, c playing 0 0 0 0")
	equal(t, last[proto.Neighbours](a).Larboard.Port(), 7000)

	w.learn(Saved{Room: "main", Changes: []record.RatingChange{{Account: 2, Before: 10, After: 25}}})
	w.learn(Saved{Room: "main", Failed: true})
	a.hears("The game is saved.\n", "could not save")
	b.hears("You are now rated 25 (+15)")
}

func TestGamesThatDoNotCount(t *testing.T) {
	w := newWorld(t)
	a := w.person("a").send(proto.Start)
	a.end(proto.Report{Won: true})
	equal(t, a.seats(), "a waiting 0 1 0 0")

	b := w.berth(Visitor{Tunnel: true}).join("b")
	equal(t, a.send(proto.Start).room().Hosted, false)
	a.end(proto.Report{})
	b.end(proto.Report{})
	equal(t, a.seats(), "a waiting 0 2 0 0, b waiting 0 2 0 0")
	equal(t, len(take[Save](w))+len(take[OpenGates](w)), 0)
}

func TestNobodyHoldsTheRoomForEver(t *testing.T) {
	for name, test := range map[string]struct {
		says     []proto.Message
		patience time.Duration
	}{
		"no bye":    {nil, byeTimeout},
		"no report": {[]proto.Message{proto.Ack}, backTimeout},
		"no back":   {[]proto.Message{proto.Ack, proto.Report{}}, backTimeout},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			a, b := w.person("a"), w.person("b")
			a.send(proto.Start)
			b.send(test.says...)
			a.end(proto.Report{Won: true})
			a.hears().send(proto.Start)
			w.pass(test.patience - time.Second)
			a.neverHeard(string(proto.StartSoon))
			w.pass(time.Second)
			b.sentAway("held up the room")
			a.hears(string(proto.StartSoon))
		})
	}
}

func TestBotsGiveUpForARematch(t *testing.T) {
	w := newWorld(t)
	a := w.person("a").say("/bot 1 2")
	bots := w.arrive()
	a.send(proto.Start, proto.Start)
	bots[0].neverHeard(string(proto.GiveUp))
	a.end(proto.Report{})
	for _, bot := range bots {
		bot.hears(string(proto.GiveUp)).end(proto.Report{})
	}
	equal(t, len(all[proto.Neighbours](a)), 2)
}

func TestWatching(t *testing.T) {
	w := newWorld(t)
	a, b, bot := w.person("a"), w.person("b"), w.person("bot", proto.IAmBot)
	w.veteran("old")
	a.send(proto.Start)
	w.answer(true)
	equal(t, a.seats(), "a playing 0 0 0 0, b playing 0 0 0 0, bot playing 0 0 0 0, old gone 0 0 0 0")
	fan := w.person("fan", watch(""))
	equal(t, len(last[proto.Boards](fan)), 4)
	bot.end(proto.Report{})

	fan.hears()
	show := func(name proto.Name, cell uint8) proto.PlayerBoard {
		return proto.PlayerBoard{Name: name, Board: proto.Board(strings.Repeat(proto.Letters[cell:][:1], proto.BoardWidth))}
	}
	a.send(show("a", 1), show("a", 2), show("b", 3), show("old", 4))
	w.pass(time.Second)
	equal(t, fmt.Sprint(all[proto.Boards](fan)), fmt.Sprint([]proto.Boards{{show("a", 2), show("old", 4)}}))
	equal(t, a.room().Watchers, 1)
	b.neverHeard("BORDZ")
	bot.neverHeard("BORDZ")
	equal(t, len(last[proto.Boards](b.send(proto.Report{}))), 4)

	w.veteran("OLD")
	equal(t, a.seats(), "a playing 0 0 0 0, b waiting 0 3 0 0, OLD waiting 0 0 0 0, bot waiting 0 4 0 0")
}

func TestAMasterWhoLostCannotKickTheLeader(t *testing.T) {
	w := newWorld(t)
	a, b := w.person("a"), w.person("b")
	w.person("c")
	a.send(proto.Start).end(proto.Report{})
	a.say("/kick b").hears("b is in a game")
	equal(t, b.closed, false)
}

func TestAGameAloneMakesWayForAPerson(t *testing.T) {
	w := newWorld(t)
	a := w.person("a").send(proto.Start, proto.Ack)
	w.pass(10 * patience)
	b := w.person("b")
	a.hears("b is here, so this game ends within a minute")
	w.pass(patience - time.Second)
	a.neverHeard(string(proto.GiveUp))
	w.pass(2 * time.Second)
	a.hears(string(proto.GiveUp))
	w.pass(backTimeout)
	a.sentAway("held up the room")
	equal(t, b.room().Playing, false)
}

func TestStartsAndListsHaveARate(t *testing.T) {
	w := newWorld(t)
	a, b := w.person("a"), w.person("b", play("attic"))
	for range 100 {
		a.send(proto.Start, proto.Return{Port: 1})
		b.send(proto.AskRooms)
	}
	equal(t, w.Census().Finished, requestBurst)
	equal(t, len(all[proto.Rooms](b)), requestBurst)
	a.hears("too fast")
}

func TestAPlayerInAGameHoldsUpNoOtherRoom(t *testing.T) {
	w := newWorld(t)
	a, b := w.person("a").send(proto.Start), w.person("b", play("attic"))
	a.say("/join attic").hears("Finish your game first")
	b.send(proto.Start).hears(string(proto.StartSoon))
}
