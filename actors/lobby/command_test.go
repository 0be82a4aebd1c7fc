package lobby

import (
	"errors"
	"fmt"
	"testing"

	"github.com/lolgrid/lolgrid/proto"
)

func TestHelpListsWhatOneMayUse(t *testing.T) {
	w := newWorld(t)
	a, boss := w.veteran("a"), w.berth(Visitor{Admin: true}).join("boss")
	for _, c := range commands() {
		w.pass(sweepEvery)
		boss.say("/help").hears(c.usage() + ": " + c.help)
		if a.say(" /help"); c.rank == admin {
			a.neverHeard("/" + c.name)
			a.say("/" + c.name + " boss").hears("There is no command")
		} else {
			a.hears(c.usage())
		}
	}
	a.say("/join").hears("Type it as: /join ROOM")
	a.say("/private party").hears("Type it as: /private")
}

func TestMuteAndSilence(t *testing.T) {
	w := newWorld(t)
	a, troll, boss := w.veteran("a"), w.veteran("Big Troll"), w.berth(Visitor{Admin: true}).join("boss")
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
	a, b, c := w.person("a"), w.veteran("b"), w.person("c", play("attic"))
	boss := w.berth(Visitor{Admin: true}).join("boss")
	b.say("/kick a").hears("Only the room's master")
	for name, why := range map[string]string{"a": "That is you", "c": "not in your room", "boss": "an admin", "z": "Nobody here"} {
		a.say("/kick " + name).hears(why)
	}
	a.say("/kick b").hears("a kicked b")
	b.sentAway("a kicked you out")
	boss.say("/who").hears("a (person) in main", "c (person) in attic", "3 of 3")
	boss.say("/kick c").hears("You kicked c")
	c.sentAway("NO U CANT: boss kicked you out")
}

func TestBans(t *testing.T) {
	w := newWorld(t, withRecords)
	boss := w.berth(Visitor{Admin: true, Address: ip("2001:db8::1")}).join("boss")
	six := w.berth(Visitor{Account: 5, Address: ip("2001:db8::7")}).join("six")
	twin, four := w.dialFrom("2001:db8::8", "2001:db8:1::1").intro("twin"), w.dialFrom("198.51.100.7", "192.0.2.1").intro("four")
	w.veteran("home")
	w.berth(Visitor{Account: 6, Address: ip("::1")}).join("proxied")
	boss.say("/ban home").hears("nothing to ban")
	boss.say("/ban six").say("/ban four").say("/ban proxied").say("/unban four")
	equal(t, fmt.Sprint(take[Ban](w)), "[{-1 six 5 2001:db8::/64} {-1 four 0 198.51.100.7/32} {-1 proxied 6 invalid Prefix}]")
	equal(t, fmt.Sprint(take[Unban](w)), "[{-1 four}]")
	for _, c := range []*client{
		six, twin, four,
		w.berth(Visitor{Account: 13}).join("x"),
		w.berth(Visitor{Address: ip("203.0.113.13")}).join("x"),
		w.dialFrom("203.0.113.13", "192.0.2.1").intro("x"),
	} {
		c.sentAway(banned)
	}
	w.learn(Filed{Admin: boss.link, Name: "six"})
	w.learn(Filed{Admin: boss.link, Name: "b", Err: errors.New("the disk is full")})
	boss.hears("six is banned.", "unchanged: the disk is full")
}

func TestBansNeedAStore(t *testing.T) {
	w := newWorld(t)
	w.dialFrom("198.51.100.7", "192.0.2.1").intro("a")
	boss := w.berth(Visitor{Admin: true}).join("boss")
	boss.say("/ban a").hears("keeps no bans").say("/unban a").hears("keeps no bans")
}

func TestLongListsAreCut(t *testing.T) {
	w := newWorld(t, func(c *Config) { c.Limits.ChatBurst = 2 * maxMuted })
	boss := w.berth(Visitor{Admin: true}).join("boss")
	for i := range proto.MaxRows {
		name := fmt.Sprint("r", i)
		w.crowd(name+"p", 1, play(name))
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
	w.berth(Visitor{Account: 7}).join("c", play("attic"))
	a.say("/kick b").say("/kick c")
	w.person("B", watch("attic")).sentAway("stay out for 5 minutes")
	w.berth(Visitor{Account: 7}).join("other", play("attic")).sentAway("stay out")
	w.pass(barTime)
	w.person("b", play("attic")).hears("WELCUM")
}
