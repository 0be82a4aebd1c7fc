package lobby

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/proto"
)

func (w *world) crowd(prefix string, size int, visit proto.Join) (crowd []*client) {
	w.sloppy = true
	for i := range size {
		crowd = append(crowd, w.person(proto.Name(fmt.Sprint(prefix, i)), visit))
	}
	w.sloppy = false
	return crowd
}

func TestRoomNames(t *testing.T) {
	w := newWorld(t)
	a := w.person("a", play("Attic"))
	w.veteran("b").say("/JOIN aTTic").hears("in the room attic", "a\t")
	for _, name := range []string{"-rf", "a b", "$(x)", "é", "a;b", strings.Repeat("x", 17)} {
		a.say("/join " + name).hears("A room's name is")
		w.person("c", play(name)).sentAway("A room's name is")
	}
	a.say("/watch cellar").hears("no such room")
	a.say("/rooms").hears("rooms: 1", "attic: 2 waiting")
}

func TestPrivateRooms(t *testing.T) {
	w := newWorld(t)
	room := w.person("a", proto.Join{Intent: proto.CreatePrivate}).room()
	equal(t, room.Private && codePattern.MatchString(room.Name), true)
	equal(t, len(w.person("b", play(strings.ToUpper(room.Name))).room().Seats), 2)

	boss := w.berth(Visitor{Admin: true}).join("boss", proto.Join{Intent: proto.QuickMatch})
	boss.send(proto.AskRooms, proto.Say{Text: "/rooms"}, proto.Say{Text: "/who"}).neverHeard(room.Name)
	for at := range room.Name {
		for _, slip := range []string{"", "1"} {
			w.person("c", play(room.Name[:at]+slip+room.Name[at+1:])).sentAway("no such room")
		}
	}
}

func TestFullRooms(t *testing.T) {
	w := newWorld(t)
	main := w.crowd("m", 2*proto.MaxSeats+1, play(""))
	equal(t, main[proto.MaxSeats].room().Name, "main-2")
	equal(t, main[2*proto.MaxSeats].room().Name, "main-3")
	main[1].say("/join main-2").hears("That room is full")
	equal(t, main[1].say("/join main").room().Name, "main")
	main[0].hangUp()
	equal(t, w.person("next").room().Name, "main")
	main[2*proto.MaxSeats].hangUp()
	equal(t, w.person("last").room().Name, "main-3")
}

func TestMingle(t *testing.T) {
	w, mingle := newWorld(t), proto.Join{Intent: proto.QuickMatch}
	w.person("lonely", proto.IAmBot, play("shed"))
	busy := w.crowd("busy", 2, play("duel"))
	busy[0].send(proto.Start)
	a := w.person("a", mingle)
	equal(t, a.room().Name, "main")

	a.say("/join attic").say("/bot")
	w.arrive()
	a.send(proto.Start)
	equal(t, w.person("b", mingle).room().Name, "attic")
	a.hears("b is here")
}

func TestMaster(t *testing.T) {
	w := newWorld(t)
	bot := w.person("bot", proto.IAmBot)
	equal(t, bot.room().Master, "bot")
	a := w.person("a")
	w.pass(2 * patience)
	b := w.person("b")
	w.pass(patience - time.Second)
	a.say("one moment")
	w.pass(patience - time.Second)
	equal(t, b.room().Master, "a")

	a.send(proto.Start)
	for _, c := range []*client{a, b, bot} {
		c.send(proto.Ack)
	}
	w.pass(2 * patience)
	for _, c := range []*client{a, b, bot} {
		c.end(proto.Report{})
	}
	w.pass(patience - time.Second)
	equal(t, b.room().Master, "a")
	w.pass(time.Second)
	equal(t, b.room().Master, "b")
	b.hears("b\t", "a\t", "bot\t", "a was idle, so b is the master now")
}

func TestModernRulesNeedModernClients(t *testing.T) {
	w := newWorld(t)
	a := w.person("a")
	equal(t, a.say("/rules Modern").room().Rules, proto.Modern)
	w.person("b").say("/rules classic").hears("Only the room's master")
	w.veteran("old").hears("classic again")
	equal(t, a.room().Rules, proto.Classic)
	a.say("/rules modern").hears("old has a 2011 client")
	a.say("/rules calvinball").hears("classic or modern")
}

func TestBots(t *testing.T) {
	w := newWorld(t)
	a := w.person("a")
	for _, args := range []string{"0", "6", "1 0", "x", "1 1 1", "1 -1"} {
		a.say("/bot " + args).hears("Type it as")
	}
	a.say("/bot 5 3").send(proto.Start).neverHeard(string(proto.StartSoon))
	equal(t, w.ordered[len(w.ordered)-1], Order(RunBot{3, "bot:mog", 5}))
	w.learn(BotEnded{2})
	bots := w.arrive()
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
	a := w.crowd("p", proto.MaxSeats-1, play("attic"))[0]
	a.say("/bot 1 2").hears("the room seats 32")
	a.say("/bot")
	bot := w.arrive()[0]
	w.person("stray", proto.IAmBot, play("attic")).sentAway("full")
	w.person("b", play("attic")).hears("UR IN attic")
	equal(t, bot.closed, true)
}

func TestBotsWaitForTheir2011Master(t *testing.T) {
	w := newWorld(t)
	old := w.veteran("old").say("/bot")
	bot := w.arrive()[0]
	old.send(proto.Start)
	w.answer(true)
	old.send(proto.Ack)
	bot.send(proto.Ack)
	w.pass(time.Minute)
	bot.end(proto.Report{})
	w.pass(afterglow - time.Second)
	equal(t, bot.closed, false)
	w.pass(time.Second)
	equal(t, bot.closed, true)
}

func TestBotsNeverRunOutOfNames(t *testing.T) {
	w := newWorld(t)
	for _, room := range []string{"a", "b", "c"} {
		w.person(proto.Name(room), play(room)).say("/bot 1 15")
	}
	for _, bot := range w.arrive() {
		equal(t, bot.name.Check(), nil)
	}
	equal(t, w.Census().Bots, 45)
}
