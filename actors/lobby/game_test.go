package lobby

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/match"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// placings spells a result as "account name place kos sent pieces lasted", a player at a time.
func placings(game record.Game) string {
	var rows []string
	for _, p := range slices.SortedFunc(slices.Values(game.Placings), func(a, b record.Placing) int { return a.Place - b.Place }) {
		rows = append(rows, fmt.Sprint(p.Account, " ", p.Name, " ", p.Place, p.KOs, p.Sent, p.Pieces, p.Lasted))
	}
	return strings.Join(rows, ", ")
}

// level1 joins as an older lolgrid, whose games are not refereed.
func (c *client) level1(name proto.Name, first ...proto.Message) *client {
	return c.send(proto.AskMore).send(first...).intro(name)
}

func TestAGameAndItsRematch(t *testing.T) {
	w := newWorld(t, withRecords)
	a, b := w.hosted(Visitor{Account: 1}).join("a"), w.hosted(Visitor{Account: 2}).join("b")
	c, d := w.person("c"), w.person("d")
	a.hears().send(proto.Start)
	equal(t, a.room().Playing && a.room().Hosted, true)
	a.hears("UR IN", "PLAYERZ LIST", string(proto.StartSoon), "SEED R", "U PLAYS WIF")

	d.hangUp()
	w.pass(5 * time.Second)
	a.end(proto.Report{Sent: 1, By: "B", Pieces: 7})
	a.send(proto.Start)
	c.send(proto.Ack, proto.Track{Chunk: replay.NewChunk(2*time.Millisecond, nil)}, proto.Report{Won: true, By: "c"})
	b.send(proto.Track{Chunk: replay.NewChunk(time.Second, []replay.Input{{Action: engine.HardDrop}})}).end(proto.Report{Sent: 9})
	equal(t, a.seats(), "a waiting 0 3 0 0, b waiting 1 1 0 0, c waiting 0 2 0 0, d gone 0 4 0 0")
	save := take[SaveGame](w)[0]
	equal(t, placings(save.Game), "2 b 1 0 0 1 1s, 0 c 2 0 0 0 2ms, 1 a 3 0 0 0 1ms, 0 d 4 0 0 0 0s")
	equal(t, save.Game.Rated && !save.Game.Private && save.Game.ID != "", true)
	a.neverHeard("unrated")
	a.neverHeard(string(proto.StartSoon))

	c.send(proto.Return{Port: 7000})
	equal(t, a.seats(), "a playing 0 0 0 0, b playing 1 0 0 0, c playing 0 0 0 0")
	equal(t, slices.ContainsFunc(last[proto.Roster](a), func(p proto.Player) bool { return p.Address.Port() == 7000 }), true)

	w.complete(GameSaved{Request: save, Changes: []record.RatingChange{{Account: 2, Before: 10, After: 25, Provisional: true, Note: "It was short."}}})
	w.complete(GameSaved{Request: save, Err: errors.New("full")})
	a.neverHeard("short")
	a.hears("could not save")
	b.hears("It was short.")
	c.neverHeard("save")
}

func TestGamesThatDoNotCount(t *testing.T) {
	w := newWorld(t, withRecords)
	a := w.account(1, "a").send(proto.Start)
	a.end(proto.Report{Won: true})
	equal(t, a.seats(), "a waiting 0 1 0 0")

	equal(t, len(take[SaveGame](w)), 0)

	b := w.hosted(Visitor{Tunnel: true}).level1("b")
	equal(t, a.send(proto.Start).room().Hosted, false)
	a.end(proto.Report{})
	b.end(proto.Report{})
	equal(t, a.seats(), "a waiting 0 2 0 0, b waiting 0 2 0 0")
	equal(t, take[SaveGame](w)[0].Game.Rated, false)
	equal(t, len(take[OpenPorts](w)), 0)
}

func TestNobodyHoldsTheRoomForEver(t *testing.T) {
	for name, test := range map[string]struct {
		says    []proto.Message
		timeout time.Duration
	}{
		"no bye":    {nil, room.AckTimeout},
		"no report": {[]proto.Message{proto.Ack}, room.ReturnTimeout},
		"no back":   {[]proto.Message{proto.Ack, proto.Report{}}, room.ReturnTimeout},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			a, b := w.person("a"), w.hosted(Visitor{}).level1("b")
			a.send(proto.Start)
			b.send(test.says...)
			a.end(proto.Report{Won: true})
			a.hears().send(proto.Start)
			w.pass(test.timeout - time.Second)
			a.neverHeard(string(proto.StartSoon))
			w.pass(time.Second)
			b.refused("held up the room")
			a.hears(string(proto.StartSoon))
		})
	}
}

func TestBotsStopForARematch(t *testing.T) {
	w := newWorld(t)
	a := w.person("a").say("/bot 1 2")
	bots := w.connectBots()
	a.send(proto.Start, proto.Start)
	bots[0].neverHeard(string(proto.Stop))
	a.end(proto.Report{})
	for _, bot := range bots {
		bot.hears(string(proto.Stop)).end(proto.Report{})
	}
	equal(t, len(all[proto.Neighbours](a)), 2)
}

func TestWatching(t *testing.T) {
	w := newWorld(t)
	a, b, bot := w.hosted(Visitor{}).level1("a"), w.hosted(Visitor{}).level1("b"), w.person("bot", proto.IAmBot)
	w.classic("old")
	a.send(proto.Start)
	w.answer(true)
	equal(t, a.seats(), "a playing 0 0 0 0, b playing 0 0 0 0, bot playing 0 0 0 0, old gone 0 0 0 0")
	fan := w.hosted(Visitor{}).level1("fan", watch(""))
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

	w.classic("OLD")
	equal(t, a.seats(), "a playing 0 0 0 0, b waiting 0 3 0 0, OLD waiting 0 0 0 0, bot waiting 0 4 0 0")
}

func TestAMasterWhoLostCannotKickTheLeader(t *testing.T) {
	w := newWorld(t)
	a, b := w.person("a", play("den")), w.person("b", play("den"))
	w.person("c", play("den"))
	a.send(proto.Start).end(proto.Report{})
	a.say("/kick b").hears("b is in a game")
	equal(t, b.closed, false)
}

func TestAGameAloneMakesWayForAPerson(t *testing.T) {
	w := newWorld(t)
	a := w.person("a").send(proto.Start, proto.Ack)
	w.pass(10 * room.YieldTimeout)
	b := w.person("b")
	a.hears("b is here, so this game ends within a minute")
	w.pass(room.YieldTimeout - time.Second)
	a.neverHeard(string(proto.Stop))
	w.pass(2 * time.Second)
	a.hears(string(proto.Stop))
	w.pass(room.ReturnTimeout)
	a.refused("held up the room")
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

func TestAStoppedGameHasNoLoser(t *testing.T) {
	w := newWorld(t, withRecords)
	a := w.account(1, "a").say("/bot 1 2")
	bots := w.connectBots()
	a.send(proto.Start, proto.Ack)
	ackAll(bots...)
	bots[0].end(proto.Report{By: "a"})
	w.person("b")
	w.pass(room.YieldTimeout + time.Second)
	a.hears("nobody lost it. b is waiting", string(proto.Stop)).end(proto.Report{})
	bots[1].end(proto.Report{Won: true})
	equal(t, a.seats(), "a waiting 0 0 0 0, b waiting 0 0 0 0, bot:rex waiting 0 0 0 0, bot:tux waiting 0 0 0 0")
	equal(t, a.room().Stopped, true)
	equal(t, a.room().Unrated, "A game that was stopped is unrated.")
	equal(t, len(take[SaveGame](w)), 0)
}

func TestRemovingItsBotsDoesNotWinAGame(t *testing.T) {
	w := newWorld(t, withRecords)
	a := w.account(1, "a").say("/bot")
	w.connectBots()
	a.send(proto.Start).say("/unbot").end(proto.Report{Won: true})
	equal(t, a.seats(), "a waiting 0 0 0 0")
	equal(t, len(take[SaveGame](w)), 0)
}

func TestALossToBotsIsKeptWhenTheyAreStopped(t *testing.T) {
	w := newWorld(t, withRecords)
	a := w.account(1, "a", private).say("/bot 1 2")
	w.connectBots()
	a.send(proto.Start).end(proto.Report{})
	a.send(proto.Leave)
	game := take[SaveGame](w)[0].Game
	equal(t, placings(game), "1 a 3 0 0 0 1ms")
	equal(t, game.Private && !game.Rated, true)
}

func TestAnUnratedGameSaysWhy(t *testing.T) {
	for why, seat := range map[string]func(*world) *client{
		"with bots":    func(w *world) *client { return w.account(2, "b", proto.IAmBot) },
		"older client": func(w *world) *client { return w.hosted(Visitor{Account: 2, Tunnel: true}).level1("b") },
		"ssh keys":     func(w *world) *client { return w.person("b") },
	} {
		w := newWorld(t, withRecords)
		a, b := w.account(1, "a"), seat(w)
		equal(t, strings.Contains(a.room().Unrated, why), true)
		a.send(proto.Start).hears("U PLAYS WIF")
		b.end(proto.Report{})
		a.end(proto.Report{Won: true})
		equal(t, strings.Contains(a.room().Unrated, why), true)
		if why == "older client" {
			b.hears(why)
		}
		for _, save := range take[SaveGame](w) {
			equal(t, save.Game.Rated, false)
		}
	}
}

func TestWinsFollowTheAccountAndNotTheName(t *testing.T) {
	for want, winner := range map[string]Visitor{"mia2 waiting 0 0 0 0": {}, "mia2 waiting 1 1 0 0": {Account: 5}} {
		w := newWorld(t)
		a, mia := w.person("a"), w.hosted(winner).join("mia2")
		a.send(proto.Start).end(proto.Report{})
		mia.end(proto.Report{Won: true})
		mia.hangUp()
		w.hosted(winner).join("mia2")
		equal(t, a.seats(), "a waiting 0 2 0 0, "+want)
	}
}

func TestAnAccountHasOneSeat(t *testing.T) {
	w := newWorld(t)
	w.account(1, "a")
	w.account(1, "a2").refused("already has a seat")
	w.account(1, "a3", watch("")).say("/play").hears("already has a seat")
	equal(t, w.account(1, "a4", quickMatch).room().Name, "online:1")
}

func TestAPausedGameHoldsUpNothing(t *testing.T) {
	w := newWorld(t)
	a := w.person("a", private).say("/bot")
	bot := w.connectBots()[0]
	a.send(proto.Start, proto.Ack, proto.Pause{Paused: true})
	equal(t, last[proto.Pause](bot).Paused, true)
	w.Drain(w.clock)
	w.collect()
	for _, c := range []*client{a, bot} {
		c.hears(string(proto.Stop)).end(proto.Report{})
	}
	equal(t, w.Drained(), true)
}

func TestAPauseEnds(t *testing.T) {
	w := newWorld(t)
	a := w.person("a", private).say("/bot 1 2")
	bots := w.connectBots()
	a.send(proto.Start, proto.Pause{Paused: true}).end(proto.Report{})
	equal(t, last[proto.Pause](bots[0]).Paused, false)

	alone := w.person("alone", private).send(proto.Start, proto.Ack, proto.Pause{Paused: true})
	w.pass(match.MaxPause + time.Second)
	alone.hears("paused for too long", string(proto.Stop))

	b, _ := w.person("b"), w.person("c")
	equal(t, last[proto.Pause](b.send(proto.Start, proto.Pause{Paused: true})).Paused, false)
}
