package lobby

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

func (w *world) people(prefix string, size int, join proto.Join) (people []*client) {
	w.unchecked = true
	for i := range size {
		people = append(people, w.person(proto.Name(fmt.Sprint(prefix, i)), join))
	}
	w.unchecked = false
	return people
}

func TestRoomNames(t *testing.T) {
	w := newWorld(t)
	a := w.person("a", play("Attic"))
	w.classic("b").say("/JOIN aTTic").hears("in the room attic", "a\t")
	for _, name := range []string{"-rf", "a b", "$(x)", "é", "a;b", strings.Repeat("x", 17)} {
		a.say("/join " + name).hears("A room's name is")
		w.person("c", play(name)).refused("A room's name is")
	}
	a.say("/watch cellar").hears("no such room")
	a.say("/rooms").hears("rooms: 1", "attic: 2 waiting")
}

func TestPrivateRooms(t *testing.T) {
	w := newWorld(t)
	view := w.person("a", private).room()
	equal(t, view.Private && codePattern.MatchString(view.Name), true)
	equal(t, len(w.person("b", play(strings.ToUpper(view.Name))).room().Seats), 2)

	boss := w.hosted(Visitor{Admin: true}).join("boss", proto.Join{Intent: proto.QuickMatch})
	boss.send(proto.AskRooms, proto.Say{Text: "/rooms"}, proto.Say{Text: "/who"}).neverHeard(view.Name)
	for at := range view.Name {
		for _, slip := range []string{"", "1"} {
			w.person("c", play(view.Name[:at]+slip+view.Name[at+1:])).refused("no such room")
		}
	}
}

func TestFullRooms(t *testing.T) {
	w := newWorld(t)
	main := w.people("m", 2*proto.MaxSeats+1, play(""))
	equal(t, main[proto.MaxSeats].room().Name, "main-2")
	equal(t, main[2*proto.MaxSeats].room().Name, "main-3")
	main[1].say("/join main-2").hears("That room is full")
	equal(t, main[1].say("/join main").room().Name, "main")
	main[0].hangUp()
	equal(t, w.person("next").room().Name, "main")
	main[2*proto.MaxSeats].hangUp()
	equal(t, w.person("last").room().Name, "main-3")
}

func TestTheMasterLosesTheRoleOnlyByIgnoringARequest(t *testing.T) {
	w := newWorld(t)
	bot := w.person("bot", proto.IAmBot)
	equal(t, bot.room().Master, "bot")
	a, b, c := w.person("a"), w.person("b"), w.person("c")
	bot.send(proto.Start)
	w.pass(2 * room.MasterTimeout)
	equal(t, b.room().Master, "a")

	b.send(proto.Start).hears(string(proto.NotUnderstood), "b asks for a game")
	w.pass(room.MasterTimeout - time.Second)
	a.send(proto.Start)
	ackAll(a, b, c, bot)
	c.send(proto.Start)
	w.pass(2 * room.MasterTimeout)
	for _, player := range []*client{a, b, c, bot} {
		player.end(proto.Report{})
	}
	w.pass(room.MasterTimeout - time.Second)
	a.say("/rooms")
	equal(t, b.room().Master, "a")
	w.pass(time.Second)
	equal(t, b.room().Master, "c")
	b.hears("a did not start a game, so c is the master now")
}

func TestAnInvitationOutlivesARestart(t *testing.T) {
	for _, code := range []string{newWorld(t).person("a", private).room().Name, "abc.de.fgh"} {
		w := newWorld(t)
		w.person("fan", watch(code)).refused("no such room to watch")
		equal(t, w.person("a", play(code)).room().Private, true)
		equal(t, len(w.person("b", play(code)).room().Seats), 2)
		w.unchecked = true
		for typo := range typosOf(code) {
			if typo != code {
				w.person("c", play(typo)).refused("no such room")
			}
		}
	}
}

func TestCodesCannotBeProbed(t *testing.T) {
	w := newWorld(t)
	code := w.person("a", private).room().Name
	for range guessBurst {
		w.from("198.51.100.7", "spy", play("abc.de.fgh")).hangUp()
	}
	w.from("198.51.100.7", "spy", play(code)).refused("too many codes")
	w.from("198.51.100.8", "friend", play(code)).hears("UR IN " + code)
}

func TestALevel1ClientIsSentOnlyWhatItKnows(t *testing.T) {
	w := newWorld(t)
	a := w.person("a").say("/rules modern")
	fan := w.hosted(Visitor{}).send(proto.AskMore, watch("")).intro("fan").send(proto.AskRooms)
	equal(t, last[proto.Rooms](fan)[0].Rules, proto.Modern)
	equal(t, fan.room().Rules, proto.Modern)
	fan.say("/play").hears("fan has an older lolgrid, so the room plays an earlier version of the modern rules")
	equal(t, a.room().Rules, proto.Modern)

	a.say("/watch")
	fan.send(proto.Start, proto.Ack)
	a.say("/play")
	w.pass(room.YieldTimeout + time.Second)
	fan.hears("nobody lost it", string(proto.GiveUp))
}

func TestModernRulesNeedModernClients(t *testing.T) {
	w := newWorld(t)
	a := w.person("a")
	equal(t, a.say("/rules Modern").room().Rules, "modern2")
	w.person("b").say("/rules classic").hears("Only the room's master")
	w.classic("old").hears("classic again")
	equal(t, a.room().Rules, proto.Classic)
	a.say("/rules modern").hears("old has a 2011 client")
	a.say("/rules calvinball").hears("classic|modern")
}

func TestBots(t *testing.T) {
	w := newWorld(t)
	a := w.person("a")
	for _, args := range []string{"0", "1 0", "x", "1 1 1", "1 -1"} {
		a.say("/bot " + args).hears("Type it as")
	}
	a.say("/bot 5 3").send(proto.Start).neverHeard(string(proto.StartSoon))
	equal(t, w.effects[len(w.effects)-1], Effect(RunBot{4, "bot:mog", 5}))
	w.complete(BotEnded{3})
	bots := w.connectBots()
	a.hears("bot:rex\t", "bot:mog\t", string(proto.StartSoon))

	a.say("/unbot rex")
	equal(t, bots[0].closed, true)
	a.say("/unbot a").hears("no such bot")
	a.end(proto.Report{})
	a.say("/watch")
	equal(t, bots[1].closed, false)
	a.say("/join attic")
	equal(t, bots[1].closed && len(w.running) == 0, true)
}

func TestBotsMakeWayForPeople(t *testing.T) {
	w := newWorld(t)
	a := w.people("p", proto.MaxSeats-1, play("attic"))[0]
	a.say("/bot 1 2").hears("the room seats 32")
	a.say("/bot")
	bot := w.connectBots()[0]
	w.person("stray", proto.IAmBot, play("attic")).refused("full")
	w.person("b", play("attic")).hears("UR IN attic")
	equal(t, bot.closed, true)
}

func TestBotsWaitForTheir2011Master(t *testing.T) {
	w := newWorld(t)
	old := w.classic("old").say("/bot")
	bot := w.connectBots()[0]
	old.send(proto.Start)
	w.answer(true)
	old.send(proto.Ack)
	bot.send(proto.Ack)
	w.passLinked(time.Minute, true)
	bot.neverHeard(string(proto.Stop))
	bot.end(proto.Report{})
	w.pass(room.Linger - time.Second)
	equal(t, bot.closed, false)
	w.pass(time.Second)
	equal(t, bot.closed, true)
}

// passLinked lets time go by, in which the bots have a link to a 2011 player, or have none.
func (w *world) passLinked(span time.Duration, linked bool) {
	for range span / time.Second {
		w.pass(time.Second)
		for _, check := range take[CheckLinks](w) {
			w.complete(LinksChecked{check.Game, linked})
		}
	}
}

func TestBotsDoNotPlayOnAfterTheir2011MasterHangsUp(t *testing.T) {
	w := newWorld(t)
	old := w.classic("old").say("/bot 1 15")
	bots := w.connectBots()
	old.send(proto.Start)
	w.answer(true)
	old.hangUp()
	ackAll(bots...)
	w.passLinked(room.UnlinkedTimeout+time.Second, false)
	equal(t, len(w.running)+len(w.rings), 0)
	equal(t, w.Census(), Census{Finished: 1})
}

func TestBotsNeverRunOutOfNames(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Limits.Bots = proto.MaxSeats })
	for _, name := range []proto.Name{"a", "b"} {
		w.person(name, private).say("/bot 1 31")
	}
	for _, bot := range w.connectBots() {
		equal(t, bot.name.Check(), nil)
	}
	equal(t, w.Census().Bots, 62)
}

func TestA2011ClientGetsThePlaceThatTheOthersLeaveForIt(t *testing.T) {
	w := newWorld(t)
	a, old := w.person("a").say("/first 2"), w.classic("old")
	for _, game := range []struct {
		lasted       time.Duration
		report       proto.Report
		place, score int
	}{
		{0, proto.Report{}, 0, 0}, // It may never have come.
		{time.Second, proto.Report{By: "old"}, 1, 1},
		{time.Second, proto.Report{Won: true}, 2, 1},
		{time.Second, proto.Report{}, 1, 2}, // a gives up.
	} {
		a.send(proto.Start)
		w.answer(true)
		old.send(proto.Ack)
		w.pass(3 * time.Second)
		a.send(proto.Ack, proto.Track{Chunk: replay.NewChunk(game.lasted, nil)}, game.report, proto.Return{Port: 6000})
		old = w.classic("old")
		w.pass(time.Second)
		seat := a.room().Seats[1]
		equal(t, [2]int{seat.Place, seat.Score}, [2]int{game.place, game.score})
	}
	equal(t, a.room().Champion, "old")
}
