package lobby

import (
	"errors"
	"fmt"
	"testing"

	"github.com/lolgrid/lolgrid/actors/lobby/command"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

func TestHelpListsWhatOneMayUse(t *testing.T) {
	w := newWorld(t)
	a, boss := w.classic("a"), w.hosted(Visitor{Admin: true}).join("boss")
	boss.say("/help").hears(command.List(command.Speaker{Admin: true})...)
	a.say(" /help").neverHeard("(admin)")
	a.hears("/join ROOM", "/kick NAME").say("/ban boss").hears("There is no command")
	a.say("/join").hears("Type it as: /join ROOM")
	a.say("/private party").hears("Type it as: /private")
}

func TestMuteAndSilence(t *testing.T) {
	w := newWorld(t)
	a, troll, boss := w.classic("a"), w.classic("Big Troll"), w.hosted(Visitor{Admin: true}).join("boss")
	a.say("/mute big troll")
	troll.say("boo")
	a.neverHeard("boo")
	boss.hears("boo")
	a.say("/unmute BIG TROLL")
	troll.say("sorry")
	a.hears("sorry")

	boss.say("/silence Big Troll")
	troll.say("boo").hears("silenced")
	a.neverHeard("boo")
	boss.say("/silence Big Troll")
	troll.say("boo").hears("\tboo")
}

func TestKick(t *testing.T) {
	w := newWorld(t)
	a, b, c := w.person("a", play("den")), w.classic("b").say("/join den"), w.person("c", play("attic"))
	boss := w.hosted(Visitor{Admin: true}).join("boss", play("den"))
	b.say("/kick a").hears("Only the room's master")
	for name, why := range map[string]string{"a": "That is you", "c": "not in your room", "boss": "an admin", "z": "Nobody here"} {
		a.say("/kick " + name).hears(why)
	}
	a.say("/kick b").hears("a kicked b")
	b.refused("a kicked you out")
	boss.say("/who").hears("a (person) in den", "c (person) in attic", "3 of 3")
	boss.say("/kick c").hears("You kicked c")
	c.refused("NO U CANT: boss kicked you out")
}

func TestBans(t *testing.T) {
	w := newWorld(t, withRecords)
	boss := w.hosted(Visitor{Admin: true, Address: ip("2001:db8::1")}).join("boss")
	six := w.hosted(Visitor{Account: 5, Address: ip("2001:db8::7")}).join("six")
	twin, four := w.dialFrom("2001:db8::8", "2001:db8:1::1").intro("twin"), w.dialFrom("198.51.100.7", "192.0.2.1").intro("four")
	w.classic("home")
	w.hosted(Visitor{Account: 6, Address: ip("::1")}).join("proxied")
	boss.say("/ban home").hears("nothing to ban")
	boss.say("/ban six").say("/ban four").say("/ban proxied").say("/unban four")
	bans := take[SaveBan](w)
	equal(t, fmt.Sprint(bans), "[{1 {six 5 2001:db8::/64}} {1 {four 0 198.51.100.7/32}} {1 {proxied 6 invalid Prefix}}]")
	equal(t, fmt.Sprint(take[LiftBan](w)), "[{1 four}]")
	for _, c := range []*client{
		six, twin, four,
		w.hosted(Visitor{Account: 13}).join("x"),
		w.hosted(Visitor{Address: ip("203.0.113.13")}).join("x"),
		w.dialFrom("203.0.113.13", "192.0.2.1").intro("x"),
	} {
		c.refused(string(errBanned))
	}
	w.complete(BanSaved{Request: bans[0]})
	w.complete(BanSaved{Request: bans[2], Err: errors.New("the disk is full")})
	boss.hears("six is banned.", "proxied is banned until the host restarts", "the disk is full")
	w.account(6, "again").refused(string(errBanned))
	boss.say("/unban proxied")
	w.account(6, "again").hears("WELCUM")
}

func TestBansNeedAStore(t *testing.T) {
	w := newWorld(t)
	w.dialFrom("198.51.100.7", "192.0.2.1").intro("a")
	boss := w.hosted(Visitor{Admin: true}).join("boss")
	boss.say("/ban a").hears("keeps no bans").say("/unban a").hears("keeps no bans")
}

func TestLongListsAreCut(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Limits.ChatBurst = 2 * maxMuted })
	boss := w.hosted(Visitor{Admin: true}).join("boss")
	for i := range proto.MaxRows {
		name := fmt.Sprint("r", i)
		w.people(name+"p", 1, play(name))
		if i <= maxMuted {
			boss.say("/mute " + name + "p0")
		}
	}
	boss.hears("at most 100 players").say("/who").hears("40 of 257")
	boss.say("/who R25").hears("7 of 7")
	equal(t, len(last[proto.Rooms](boss.send(proto.AskRooms))), proto.MaxRows)
}

func TestAKickHoldsForAWhile(t *testing.T) {
	w := newWorld(t)
	a := w.person("a", play("attic"))
	w.person("b", play("attic"))
	w.hosted(Visitor{Account: 7}).join("c", play("attic"))
	a.say("/kick b").say("/kick c")
	w.person("B", watch("attic")).refused("stay out for 5 minutes")
	w.hosted(Visitor{Account: 7}).join("other", play("attic")).refused("stay out")
	w.pass(room.KickTime)
	w.person("b", play("attic")).hears("WELCUM")
}

func TestLevel2RequestsNeedNoChat(t *testing.T) {
	w := newWorld(t)
	a, b := w.person("a", private), w.person("b", play("attic"))
	a.hears().send(proto.AddBots{Level: 1, Count: 2}).neverHeard("WUT PPL SAYZ")
	a.send(proto.RemoveBot{Name: "bot:rex"}, proto.SetRules{Rules: proto.Modern}, proto.Mute{Name: "b", Muted: true})
	equal(t, a.seats(), "a waiting 0 0 0 0, bot:tux waiting 0 0 0 0")
	equal(t, a.room().Rules, proto.Modern)
	b.send(play(a.room().Name), proto.Say{Text: "boo"}, proto.Kick{Name: "a"}).hears("Only the room's master")
	a.send(proto.Kick{Name: "b"}).neverHeard("boo")
	b.refused("kicked you out")
	a.send(proto.AddBots{Level: 99, Count: 1}, proto.SetRules{Rules: "chess"}).hears("Bots take a level", "does not know the rules")
	w.classic("old").send(proto.AddBots{Level: 1, Count: 1}).hears(string(proto.NotUnderstood))
}

func TestNobodyIsKickedOutOfMainOrPlayOnline(t *testing.T) {
	w := newWorld(t)
	first, matched := w.person("first", quickMatch), w.person("matched", quickMatch)
	first.say("/kick matched")
	squatter, b := w.person("squatter"), w.classic("b")
	squatter.say("/kick b").hears("only an admin can kick here")
	equal(t, matched.closed || b.closed, false)
}

func TestAnAdminTakesAPlayerOutOfAGameAtOnce(t *testing.T) {
	w := newWorld(t, withRecords)
	a, b, c := w.account(1, "a"), w.account(2, "b"), w.dial().join("c")
	w.answer(true)
	a.send(proto.Start)
	w.answer(true)
	boss := w.hosted(Visitor{Admin: true}).join("boss", private)
	boss.say("/kick a").say("/ban b").say("/kick c")
	a.refused("kicked")
	b.refused("banned")
	c.hears(string(proto.GiveUp), "NO U CANT")
	cuts := take[CutLinks](w)
	equal(t, fmt.Sprint(len(cuts), cuts[0].Player, cuts[1].Player), "2 240.0.0.0:5001 240.0.0.1:5002")
}

func TestBanningAnAccountThatIsOffline(t *testing.T) {
	w := newWorld(t, withRecords)
	boss, twin := w.hosted(Visitor{Admin: true}).join("boss"), w.account(9, lookAlike)
	boss.say("/ban owned")
	find := take[FindAccount](w)[0]
	w.complete(AccountFound{Request: find, Err: errors.New("the disk is gone")})
	w.complete(AccountFound{Request: find, Account: 7})
	boss.hears("Nobody was banned: the disk is gone")
	equal(t, take[SaveBan](w)[0].Ban, record.Ban{Name: "owned", Account: 7})
	equal(t, twin.closed, false)
	w.account(7, "owned").refused("banned")
}

func TestStrike(t *testing.T) {
	w := newWorld(t, withRecords)
	boss := w.hosted(Visitor{Admin: true}).join("boss").say("/strike sprint ~ann b")
	strike := take[StrikeRow](w)[0]
	equal(t, strike, StrikeRow{boss.id(), record.Board{Mode: engine.Sprint}, "~ann b"})
	w.complete(RowStruck{Request: strike})
	w.complete(RowStruck{Request: strike, Err: errors.New("no such row")})
	boss.hears("~ann b is off that leaderboard", "unchanged: no such row")
}
