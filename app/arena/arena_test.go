package arena_test

import (
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/arena"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// newField seats the player first.
func newField(names ...proto.Name) *player.Field {
	field := new(player.Field)
	for _, name := range names {
		field.Players = append(field.Players, &player.Competitor{Name: name, KnockedOutBy: proto.Nobody})
	}
	return field
}

func knockOut(field *player.Field, seat, by int) {
	c := field.Players[seat]
	c.Out, c.KnockedOutBy, c.Place = true, by, len(field.Players)-len(field.KnockOuts)
	field.KnockOuts = append(field.KnockOuts, seat)
	field.Revision++
}

func wantTexts(t *testing.T, spans []draw.Span, want ...string) {
	t.Helper()
	var got []string
	for _, span := range spans {
		got = append(got, span.Text)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheFeedSaysWhoKnockedOutWhom(t *testing.T) {
	field, now := newField("mia", "ann", "bob", "cy\x1b[2J", "dee"), time.Unix(1, 0)
	field.Players[1].Kind = proto.Bot
	var view arena.FieldView
	view.Observe(now, field)
	knockOut(field, 1, 0)
	knockOut(field, 3, proto.Nobody)
	knockOut(field, 2, 4)
	knockOut(field, 0, 4)
	if !view.Observe(now, field) || view.Observe(now, field) {
		t.Error("a change must be reported once")
	}
	wantTexts(t, view.Feed(), "★ You knocked out bot:ann", draw.Name("cy\x1b[2J")+" is out", "dee knocked out bob", "dee knocked you out")

	if _, isNew := view.RecentKnockOut(&draw.Frame{Now: now}); !isNew {
		t.Error("a knock-out is not news when it happens")
	}
	if _, isNew := view.RecentKnockOut(&draw.Frame{Now: now.Add(time.Minute)}); isNew {
		t.Error("a knock-out is still news a minute later")
	}
}

func TestNeighboursSkipTeamMatesAndThoseWhoAreOut(t *testing.T) {
	field := newField("a", "b", "c", "d", "e", "f")
	for seat, c := range field.Players {
		c.Team = 1 + seat%2
	}
	knockOut(field, 3, 2)
	var (
		view arena.FieldView
		a    draw.Arena
	)
	view.Observe(time.Time{}, field)
	view.Surround(new(draw.Frame), &a, 2)
	if left, right := a.Rivals[a.Larboard].Name, a.Rivals[a.Starboard].Name; left != "b" || right != "f" {
		t.Errorf("c is between %s and %s, want b and f", left, right)
	}
}

func TestStandingsAreSortedByPlace(t *testing.T) {
	field := newField("mia", "ann", "bob")
	knockOut(field, 1, 2)
	knockOut(field, 0, 2)
	field.Players[2].Place = 1
	lobby := &client.View{Room: proto.Room{Seats: []proto.Seat{
		{Name: "bob", Kind: proto.Person, Sent: 9, SeatDetails: proto.SeatDetails{APM: 18, Rating: 1512, RatingChange: 12}},
		{Name: "ann", Kind: proto.Classic2011},
		{Name: "mia", Kind: proto.Person},
	}}}
	want := []draw.Standing{
		{Name: "bob", Place: 1, KOs: 2, Sent: 9, APM: 18, Rating: 1512, RatingChange: 12},
		{Name: "mia", Place: 2, Own: true},
		{Name: "ann", Place: 3, Sent: -1, APM: -1},
	}
	if got := arena.Standings(lobby, field); !slices.Equal(got, want) {
		t.Errorf("got %+v\nwant %+v", got, want)
	}
}

func TestTheScoreOfAMatch(t *testing.T) {
	seat := func(name proto.Name, team, score int) proto.Seat {
		return proto.Seat{Name: name, SeatDetails: proto.SeatDetails{Team: team, Score: score}}
	}
	duel, teams := []proto.Seat{seat("ann", 0, 1), seat("bob", 0, 2)}, []proto.Seat{seat("ann", 1, 2), seat("bob", 2, 0), seat("cy", 1, 2)}
	for want, room := range map[string]proto.Room{
		"":                            {Seats: duel},
		"bob (2 of 7)   ann (1 of 7)": {Seats: duel, RoomDetails: proto.RoomDetails{FirstTo: 7}},
		"bob ●●○   ann ●○○":           {Seats: duel, RoomDetails: proto.RoomDetails{FirstTo: 3}},
		"★ bob wins the match ★":      {Seats: duel, RoomDetails: proto.RoomDetails{FirstTo: 2, Champion: "bob"}},
		"team 1 ●●○   team 2 ○○○":     {Seats: teams, RoomDetails: proto.RoomDetails{FirstTo: 3}},
		"★ team 1 wins the match ★":   {Seats: teams, RoomDetails: proto.RoomDetails{FirstTo: 2, Champion: "cy"}},
	} {
		if got := arena.Score(&client.View{Room: room}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestCallouts(t *testing.T) {
	wantTexts(t, arena.Callouts(engine.Drop{Cleared: 1, Spin: true, Mini: true}, true), "MINI", "T-SPIN", "SINGLE")
	wantTexts(t, arena.Callouts(engine.Drop{Spin: true}, true), "T-SPIN")
	wantTexts(t, arena.Callouts(engine.Drop{Cleared: 4, Sent: 3, Cancelled: 1}, true), "QUAD!", "1 blocked", "3 sent ▸")
	wantTexts(t, arena.Callouts(engine.Drop{Cleared: 4, Sent: 4}, false), "QUAD!")
}

func TestABoardThatNeverCameIsUnseen(t *testing.T) {
	var view arena.FieldView
	view.Observe(time.Time{}, newField("mia", "old"))
	if !view.Rival(new(draw.Frame), 1).Unseen {
		t.Error("an unknown board passes for an empty one")
	}
}

func TestTheLastPlayersOfALargeGameAreShownLarger(t *testing.T) {
	field, area := newField("a", "b", "c", "d", "e", "f", "g", "h"), draw.At(0, 0, 160, 40)
	var view arena.FieldView
	view.Observe(time.Time{}, field)
	all, _ := view.Gallery(area)
	field.Players[1].Out, field.Players[4].Out = true, true
	rest, onlyLive := view.Gallery(area)
	if seats := view.Seats(3, onlyLive); rest.Scale() <= all.Scale() || !slices.Equal(seats, []int{3, 5, 6, 7, 0, 2}) {
		t.Errorf("seats %v are shown at scale %d, after %d", seats, rest.Scale(), all.Scale())
	}
}

func TestDrawingADuelAllocatesNothing(t *testing.T) {
	// AllocsPerRun calls once more to warm up, so each call gets a view that was never drawn.
	views := make([]arena.FieldView, 2)
	for at := range views {
		views[at].Observe(time.Time{}, newField("mia", "ann"))
	}
	f, a := new(draw.Frame), new(draw.Arena)
	allocations := testing.AllocsPerRun(1, func() {
		views[0].Surround(f, a, 0)
		views = views[1:]
	})
	if allocations > 0 || len(a.Rivals[0].Figures) == 0 {
		t.Errorf("%v allocations, for the figures %v", allocations, a.Rivals[0].Figures)
	}
}
