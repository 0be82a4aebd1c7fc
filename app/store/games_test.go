package store

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/rating"
	"github.com/lolgrid/lolgrid/engine/replay"
)

func TestOnlyARatedGameAmongAccountsMovesRatings(t *testing.T) {
	s := openNew(t)
	a, b := login(t, s, "a"), login(t, s, "b")
	unrated := ratedGame(a.ID(), b.ID())
	unrated.Rated = false
	for _, game := range []record.Game{unrated, ratedGame(a.ID(), 0, a.ID())} {
		game.Played = noon.Add(-time.Hour)
		if changes, err := s.SaveGame(t.Context(), game); changes != nil || err != nil {
			t.Errorf("SaveGame() = %+v, %v", changes, err)
		}
	}
	changes := saveGame(t, s, 0, b.ID(), a.ID())
	if len(changes) != 2 || changes[0].Account != b.ID() || changes[0].After <= changes[1].After || !changes[0].Provisional {
		t.Fatalf("changes = %+v", changes)
	}
	recent := wantCareer(t, a, 3, 1).Recent
	want := record.PastGame{Played: noon.Local(), Mode: "classic", Place: 3, Players: 3, Rated: true, Change: changes[1].After - changes[1].Before}
	if recent[0] != want || recent[1].Rated {
		t.Errorf("recent games = %+v", recent)
	}
}

func TestAGameSavedTwiceCountsOnce(t *testing.T) {
	s := openNew(t)
	a := login(t, s, "a")
	game := ratedGame(a.ID(), login(t, s, "b").ID())
	game.ID = "one"
	first, err := s.SaveGame(t.Context(), game)
	must(t, err)
	again, err := s.SaveGame(t.Context(), game)
	if err != nil || !slices.Equal(first, again) || wantCareer(t, a, 1, 1).Points != first[0].After {
		t.Errorf("%+v, then %+v, %v", first, again, err)
	}
}

func TestFarmingRaisesNobodyFar(t *testing.T) {
	t.Parallel()
	for name, farm := range map[string]struct {
		samePuppet, quits bool
		interval          time.Duration
		most              int
		note              string
	}{
		"fresh keys that quit":    {quits: true, most: 1000, note: "barely played"},
		"fresh keys that play":    {most: 1200, note: "provisional"},
		"the same pair":           {samePuppet: true, most: 1200, note: "same opponent"},
		"the same pair for years": {samePuppet: true, interval: 8 * 24 * time.Hour, most: 1300, note: "far above"},
	} {
		t.Run(name, func(t *testing.T) {
			s := openNew(t)
			farmer, puppet := login(t, s, "farmer"), login(t, s, "puppet")
			var changes []record.RatingChange
			for i := range 100 {
				if !farm.samePuppet {
					puppet = login(t, s, fmt.Sprint(i))
				}
				game := ratedGame(farmer.ID(), puppet.ID())
				game.Played = noon.Add(time.Duration(i) * farm.interval)
				if farm.quits {
					game.Placings[1].Pieces, game.Placings[1].Lasted = 0, time.Second
				}
				var err error
				changes, err = s.SaveGame(t.Context(), game)
				must(t, err)
			}
			if won := changes[0]; won.After > farm.most || !strings.Contains(won.Note, farm.note) {
				t.Errorf("the farmer ends with %+v", won)
			}
			if changes[1].After >= 1000 {
				t.Errorf("the puppet ends with %+v", changes[1])
			}
		})
	}
}

func TestARatingIsListedOnceEstablishedAndCanBeStruck(t *testing.T) {
	s := openNew(t)
	a := login(t, s, "a")
	must(t, a.SaveSettings(t.Context(), named("mia")))
	for i := range rating.EstablishedGames {
		wantRatings(t, s)
		saveGame(t, s, a.ID(), login(t, s, fmt.Sprint(i)).ID())
	}
	career := wantCareer(t, a, 10, 10)
	if row := wantRatings(t, s, "mia")[0]; row.Points != career.Points || row.Games != 10 || career.Provisional {
		t.Errorf("%+v has the row %+v", career, row)
	}
	must(t, s.Strike(t.Context(), record.Board{Ratings: true}, "MIA"))
	wantRatings(t, s)
}

func TestTwoSeatsThatAreLinkedTakeTheWorsePlace(t *testing.T) {
	s := openNew(t)
	first, other, last := login(t, s, "first"), login(t, s, "other"), login(t, s, "last")
	game := ratedGame(first.ID(), other.ID(), last.ID())
	link(t, first, last)
	save(t, s, game)
	wantCareer(t, last, 1, 0)
}

func TestAStoppedGameCountsThoseWhoWereStillIn(t *testing.T) {
	s := openNew(t)
	a := login(t, s, "a")
	game := record.Game{Played: noon, Placings: []record.Placing{{Account: a.ID(), Name: "a", Seat: 2, Place: 3}}, Replay: &replay.Replay{Played: noon}}
	game.Replay.SetTracks(make([]replay.Track, 3), 0)
	_, err := s.SaveGame(t.Context(), game)
	must(t, err)
	if past := wantCareer(t, a, 1, 0).Recent[0]; past.Place != 3 || past.Players != 3 {
		t.Errorf("place %d of %d, want 3 of 3", past.Place, past.Players)
	}
}

func TestOldResultsAndProgressArePruned(t *testing.T) {
	t.Parallel()
	s := openNew(t)
	a, b := login(t, s, "a"), login(t, s, "b")
	saveGame(t, s, a.ID(), b.ID())
	const numbers, earlier = `WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1) `, keptResults + pruneInterval - 2
	execute(t, s, numbers+`INSERT INTO games SELECT 'old' || i, i, 0, 2, 0, TRUE FROM n`, earlier)
	execute(t, s, numbers+`INSERT INTO progress SELECT id, $2, i, 1, 1, 1, 1, 1 FROM n, accounts`, earlier, engine.Marathon)
	execute(t, s, `INSERT INTO results (game, account, played, place, kos, sent, change)
		SELECT games.id, accounts.id, played, 1, 0, 0, 0 FROM games, accounts WHERE games.id LIKE 'old%'`)
	execute(t, s, `UPDATE accounts SET games = games + $1`, earlier)
	for minute := range 2 {
		save(t, s, ringGame(minute, a.ID(), b.ID()))
	}
	got := []int{rowsIn(t, s, "games"), rowsIn(t, s, "results"), rowsIn(t, s, "results WHERE played <= 50"), rowsIn(t, s, "progress WHERE length = 1")}
	if want := []int{keptResults + 1, 2 * (keptResults + 1), 0, 2 * profile.MaxProgress}; !slices.Equal(got, want) {
		t.Errorf("games, results, oldest results and progress have %v rows, want %v", got, want)
	}
}

func TestALargerGameIsPartOfAMeeting(t *testing.T) {
	s := openNew(t)
	saveGame(t, s, 1, 2)
	saveGame(t, s, 2, 1)
	saveGame(t, s, 1, 2, 3)
	saveGame(t, s, 3, 4, 5, 6, 1)
	saveGame(t, s, 2, 4)
	met, err := readMeetings(t.Context(), s.db.readers, []record.AccountID{3, 1, 2}, noon.Add(-time.Hour))
	if got := []float64{met[1][2], met[2][1], met[0][1], met[0][2]}; err != nil || !slices.Equal(got, []float64{2.5, 2.5, 0.75, 0.5}) {
		t.Errorf("got %v, %v", got, err)
	}
}
