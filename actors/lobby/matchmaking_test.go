package lobby

import (
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/lobby/room"
	"github.com/lolgrid/lolgrid/proto"
)

var (
	practice = proto.Join{Intent: proto.Practice}
	enqueue  = proto.Queue{Queued: true}
)

// rated joins as an idle account with that rating.
func (w *world) rated(id record.AccountID, name proto.Name, points int) *client {
	c := w.account(id, name, idle)
	for _, request := range take[LoadRating](w) {
		w.complete(RatingLoaded{Request: request, Rating: record.Rating{Points: points}})
	}
	return c
}

func (c *client) invitation() proto.Invitation {
	c.w.Helper()
	return last[proto.Invitation](c)
}

func (c *client) accept() *client  { return c.send(play(c.invitation().Room)) }
func (c *client) decline() *client { return c.send(proto.Decline{Room: c.invitation().Room}) }
func (c *client) invited() bool    { return len(all[proto.Invitation](c)) > 0 }
func (c *client) queued() bool     { return last[proto.Queue](c).Queued }

func TestPlayOnlineRunsItself(t *testing.T) {
	w := newWorld(t)
	w.person("host", play("attic"))
	w.person("unready")
	a, b := w.person("a", quickMatch), w.person("b", quickMatch)
	equal(t, b.room().Name, a.room().Name)
	equal(t, b.room().Kind, proto.OnlineRoom)
	a.say("/bot")
	equal(t, len(take[RunBot](w)), 0)
	w.passUntilStart(b)
}

func (w *world) passUntilStart(c *client) {
	w.Helper()
	for range 30 {
		if len(all[proto.Neighbours](c)) > 0 {
			return
		}
		w.pass(time.Second)
	}
	w.Fatalf("no game started for %s:\n%s", c.name, c.transcript())
}

func TestPlayOnlineFindsA2011Client(t *testing.T) {
	w := newWorld(t)
	w.classic("old")
	a := w.person("a", quickMatch)
	equal(t, a.room().Name, proto.MainRoom)
	w.pass(15 * time.Second)
	w.answer(true)
	a.hears(string(proto.StartSoon))
}

func TestAPractisingPlayerIsInvited(t *testing.T) {
	w := newWorld(t)
	looker, a := w.person("looker", idle), w.person("a", practice).say("/bot")
	w.connectBots()
	a.send(proto.Start, proto.Ack)
	w.pass(onlineInterval)
	equal(t, last[proto.Online](looker).Waiting, 1)

	b := w.person("b", quickMatch)
	equal(t, a.invitation(), proto.Invitation{Reason: proto.Arrived, From: "b", Room: b.room().Name, Seconds: 20})
	equal(t, a.room().Playing, true)
	a.accept().hears("Finish your game first")
	a.send(proto.Report{}, play(b.room().Name), proto.Return{Port: 7000})
	w.passUntilStart(b)
	equal(t, w.members.find("a").Endpoint.Address.Port(), 7000)
	equal(t, len(last[proto.Roster](b)), 2)
}

func TestAPractisingPlayerIsNotPestered(t *testing.T) {
	w := newWorld(t)
	a, b := w.person("a", practice), w.person("b", quickMatch)
	a.decline().heard = nil
	b.send(idle, quickMatch)
	equal(t, a.invited(), false)
	w.pass(arrivalInterval)
	b.send(idle, quickMatch)
	w.pass(invitationTime + time.Second)
	equal(t, a.invitation().Seconds, 0)
}

func TestTwoPlayersWhoBothPractiseStillMeet(t *testing.T) {
	w := newWorld(t)
	a, b := w.person("a", practice), w.person("b", quickMatch).send(practice)
	a.accept()
	equal(t, b.accept().room().Name, a.room().Name)
}

func TestOnlyAccountsQueue(t *testing.T) {
	w := newWorld(t, withRecords)
	w.person("guest", idle).send(enqueue).hears("ssh key")
	w.classic("old").say("/duel").hears("plain TCP")
	w.rated(1, "a", 1000).say("/duel").hears("You are in the queue")
	w.rated(1, "a2", 1000).send(enqueue).hears("another window")
	newWorld(t).account(1, "a").send(enqueue).hears("keeps no ratings")
}

func TestTheQueuePairsByRatingAndWidens(t *testing.T) {
	w := newWorld(t, withRecords)
	expert := w.rated(1, "expert", 1600).send(enqueue)
	a, b := w.rated(2, "a", 1000).send(enqueue), w.rated(3, "b", 1050).send(enqueue)
	w.pass(time.Second)
	equal(t, a.invitation().From, "b")
	a.accept()
	equal(t, b.accept().room().Kind, proto.RankedRoom)
	equal(t, a.queued() || b.queued(), false)
	w.person("fan", watch(a.room().Name)).say("/play").hears("between two others")

	c := w.rated(4, "c", 1200).send(enqueue)
	w.pass(25 * time.Second)
	equal(t, c.invited(), false)
	w.pass(5 * time.Second)
	equal(t, expert.invitation().From, "c")
}

func TestWhoeverAcceptedKeepsTheirPlace(t *testing.T) {
	for reason, refuse := range map[string]func(*client){
		"b declined":       func(b *client) { b.decline() },
		"b did not answer": func(b *client) { b.w.pass(invitationTime) },
		"b left":           func(b *client) { b.hangUp() },
	} {
		w := newWorld(t, withRecords)
		a, b := w.rated(1, "a", 1000).send(enqueue), w.rated(2, "b", 1000).send(enqueue)
		w.pass(time.Second)
		duel := a.accept().room().Name
		refuse(b)
		w.pass(time.Second)
		equal(t, a.room().Name, "")
		equal(t, a.queued(), true)
		a.hears(reason, "You keep your place")
		if !b.closed {
			equal(t, b.queued(), false)
			b.send(play(duel), enqueue).hears("That game is off")
		}
		w.rated(3, "c", 1000).send(enqueue)
		w.pass(time.Second)
		equal(t, a.invitation().From, "c")
	}
}

func TestAChallengeLeadsToADuel(t *testing.T) {
	w := newWorld(t, withRecords)
	a, b := w.account(1, "a", play("attic")), w.rated(2, "b", 1000)
	a.say("/challenge b")
	equal(t, b.invitation().Reason, proto.Challenged)
	equal(t, a.invited(), false)
	b.accept()
	equal(t, a.accept().room().Name, b.room().Name)
	w.passUntilStart(a)
	equal(t, a.room().FirstTo, 3)
	w.rated(3, "c", 1000).say("/challenge a").hears("cannot take a challenge now")
}

func TestChallengesCannotPester(t *testing.T) {
	w := newWorld(t, withRecords)
	a, b, c := w.rated(1, "a", 1000), w.rated(2, "b", 1000), w.rated(3, "c", 1000)
	w.person("guest", idle)
	a.say("/challenge guest").hears("has no account")
	a.say("/challenge b").say("/challenge c").hears("still to be answered")
	b.decline().say("/mute c")
	a.hears("b declined").send(proto.Leave)
	w.rated(4, "d", 1000).say("/challenge b").hears("cannot take a challenge now")
	w.pass(quietInterval)
	c.say("/challenge b").hears("cannot take a challenge now")
	renamed := w.rated(1, "z", 1000).say("/challenge b").hears("already")
	equal(t, b.invited(), false)
	w.pass(repeatInterval)
	renamed.say("/challenge b")
	equal(t, b.invitation().From, "z")
}

func TestMatchCommandsChangeOneThingEach(t *testing.T) {
	w := newWorld(t)
	a, b := w.person("a", play("attic")), w.person("b c", play("attic"))
	a.say("/first 5").say("/teams 2").say("/team b c 1").say("/handicap b c 30%")
	view := b.say("/away").room()
	equal(t, [2]int{view.FirstTo, view.Teams}, [2]int{5, 2})
	equal(t, view.Seats[1].SeatDetails, proto.SeatDetails{Presence: proto.Away, Team: 1, Handicap: 30})
	equal(t, a.say("/first 2").room().Teams, 2)
	b.say("/first 9").hears("master")
	b.send(idle).say("/ready").hears("You are in no room")
}

func TestAnAccountComesBackToItsSeat(t *testing.T) {
	w := newWorld(t, withRecords)
	a, b := w.account(1, "ann", private), w.account(2, "b", idle)
	code := a.room().Name
	b.send(play(code))
	a.send(proto.Start)
	ackAll(a, b)
	b.end(proto.Report{})
	a.end(proto.Report{Won: true})
	w.pass(time.Second)
	a.hangUp()
	w.pass(room.HoldTime - 2*time.Second)
	w.person("ann").hears(string(proto.NameTaken))

	back := w.hosted(Visitor{Account: 1}).send(proto.AskMore)
	equal(t, last[proto.Nickname](back), "ann")
	view := back.send(proto.ClientLevel(2), idle).intro("ann").room()
	equal(t, view.Name, code)
	equal(t, len(view.Seats), 2)
	for _, seat := range view.Seats {
		equal(t, seat.Wins == 1, seat.Name == "ann")
	}

	back.hangUp()
	w.pass(room.HoldTime + time.Second)
	w.person("ann").hears("ann")
	equal(t, w.members.find("ann").Account, 0)
}

func TestNothingIsHeldForWhoeverLeavesOrGoesElsewhere(t *testing.T) {
	w := newWorld(t, withRecords)
	w.account(1, "a", play("attic")).send(proto.Leave)
	equal(t, w.rooms.all.Len(), 0)
	w.account(1, "a", play("attic")).hangUp()
	equal(t, w.account(1, "a", play("shed")).room().Name, "shed")
	equal(t, w.rooms.all.Len(), 1)
}

func TestAWatcherComesBack(t *testing.T) {
	w := newWorld(t, withRecords)
	w.person("b", play("attic"))
	w.account(1, "a", watch("attic")).hangUp()
	equal(t, w.account(1, "a", idle).room().Name, "attic")
	equal(t, w.members.find("a").watching(), true)
}

func TestANewLinkReplacesOneThatDoesNotAnswer(t *testing.T) {
	w := newWorld(t, withRecords)
	old := w.account(1, "a", play("attic"))
	second := w.hosted(Visitor{Account: 1}).send(proto.AskMore)
	equal(t, second.transcript(), "")
	old.hears(string(proto.AreYouThere)).send(proto.Ping)
	equal(t, len(all[proto.Nickname](second)), 0)
	second.hears("U CAN HAZ MOAR").send(proto.ClientLevel(2), idle).intro("a").hears(string(proto.NameTaken))

	old.quiet = true
	third := w.hosted(Visitor{Account: 1}).send(proto.AskMore)
	w.pass(longestStall)
	equal(t, old.closed, true)
	equal(t, last[proto.Nickname](third), "a")
	equal(t, third.send(proto.ClientLevel(2), idle).intro("a").room().Name, "attic")
}
