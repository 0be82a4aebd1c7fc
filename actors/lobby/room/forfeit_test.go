package room

import (
	"fmt"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/proto"
)

func TestAForfeitIsRatedOnlyIfOnePlayerIsClearlyToBlame(t *testing.T) {
	type event func(*testRoom)
	leaves := func(id PlayerID) event { return func(d *testRoom) { d.Leave(d.now, id) } }
	drops := func(id PlayerID) event { return func(d *testRoom) { d.Hold(d.now, id) } }
	says := func(id PlayerID, presence proto.Presence) event {
		return func(d *testRoom) { _ = d.Request(d.now, Player{ID: id}, proto.SetPresence{Presence: presence}) }
	}
	wait := func(span time.Duration) event { return func(d *testRoom) { d.pass(span) } }
	nextGame := wait(MatchCountdown)
	for name, test := range map[string]struct {
		events []event
		losers string // of the rated games, of which p1 has lost the first
	}{
		"leaving":                                {[]event{leaves(1)}, "[p1 p1]"},
		"leaving while ahead":                    {[]event{leaves(2)}, "[p1 p2]"},
		"leaving in mid-game":                    {[]event{nextGame, leaves(1)}, "[p1 p1 p1]"},
		"dropping":                               {[]event{drops(1)}, "[p1 p1]"},
		"waiting the other out":                  {[]event{says(1, proto.Away), wait(time.Minute), leaves(2)}, "[p1 p1]"},
		"waiting the other out, and coming back": {[]event{says(1, proto.Away), wait(time.Minute), leaves(2), says(1, proto.Here)}, "[p1]"},
		"leaving after the other":                {[]event{says(1, proto.Away), wait(time.Minute), leaves(2), leaves(1)}, "[p1 p1]"},
		"both go at about the same time":         {[]event{says(2, proto.Away), leaves(1), leaves(2)}, "[p1]"},
		"leaving as the other rests":             {[]event{says(2, proto.Away), leaves(1), wait(time.Minute), says(2, proto.Here)}, "[p1 p1]"},
		"dropping until the other is away too": {[]event{
			drops(1), wait(90 * time.Second), says(2, proto.Away), wait(25 * time.Second), leaves(1),
		}, "[p1 p1]"},
		"sitting out until the other is away too": {[]event{
			says(1, proto.Away), wait(90 * time.Second), says(2, proto.Away), wait(10 * time.Second), leaves(1),
		}, "[p1 p1]"},
		"leaving a game after the other's long rest": {[]event{
			says(2, proto.Away), wait(time.Minute), says(2, proto.Here), nextGame, leaves(1),
		}, "[p1 p1 p1]"},
		"using up one's time last": {[]event{
			says(1, proto.Away), wait(HoldTime - 10*time.Second), says(1, proto.Here), says(2, proto.Away), says(1, proto.Away),
		}, "[p1 p1]"},
		"both drop":               {[]event{drops(1), drops(2)}, "[p1]"},
		"a shutdown":              {[]event{(*testRoom).Drain, leaves(1)}, "[p1]"},
		"a lost lease":            {[]event{func(d *testRoom) { d.Suspend("No lease.") }, leaves(1)}, "[p1]"},
		"a host that stood still": {[]event{func(d *testRoom) { d.HostFroze(time.Minute) }, drops(1)}, "[p1]"},
		"their own host stopped":  {[]event{func(d *testRoom) { d.Excuse(d.now, 1); d.Hold(d.now, 1) }}, "[p1]"},
		"a game that was stopped": {[]event{nextGame, func(d *testRoom) { referee{&d.state}.stop("") }, drops(1), leaves(2)}, "[p1]"},
	} {
		duel := newTestRoom(proto.RankedRoom, 2)
		duel.pass(MatchCountdown)
		duel.finish(1, 2)
		for _, happen := range test.events {
			duel.pass(time.Second)
			happen(duel)
		}
		duel.pass(2 * HoldTime)
		var losers []proto.Name
		ids := map[record.GameID]bool{}
		for _, game := range duel.results {
			for _, placing := range game.Placings {
				if game.Rated && placing.Account != 0 && placing.Place == 2 && !ids[game.ID] {
					losers, ids[game.ID] = append(losers, placing.Name), true
				}
			}
		}
		if got := fmt.Sprint(losers); got != test.losers || duel.Export().UnderWay {
			t.Errorf("%s: the losers are %s, want %s, and the match is %+v", name, got, test.losers, duel.Export())
		}
	}
}

func TestTheRoomAddsAForfeitToTheLastGamesRatingChange(t *testing.T) {
	duel := newTestRoom(proto.RankedRoom, 2)
	duel.pass(MatchCountdown)
	duel.finish(1, 2)
	duel.pass(time.Second)
	duel.Leave(duel.now, 2)
	duel.pass(time.Second)
	duel.GameRated(duel.results[0].ID, []record.RatingChange{{Account: 1, Before: 1000, After: 900}})
	duel.GameRated(duel.results[1].ID, []record.RatingChange{{Account: 1, Before: 900, After: 1030}})
	if seat := (publisher{&duel.state}).view().Seats[0]; seat.RatingChange != 30 {
		t.Errorf("the seat is %+v", seat)
	}
}
