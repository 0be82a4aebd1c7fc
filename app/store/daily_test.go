package store

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/profile/profiletest"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

func deal(t *testing.T, a *Account, at time.Time, wantFirst bool) {
	t.Helper()
	if seed, first, err := a.DealDaily(t.Context(), at); err != nil || first != wantFirst || seed != a.store.DailySeed(at) {
		t.Fatalf("DealDaily(%v) = %d, %v, %v", at, seed, first, err)
	}
}

func playDaily(t *testing.T, a *Account, dealt time.Time, ms int) profile.Entry {
	t.Helper()
	game := profiletest.Daily(0, ms)
	game.Played = dealt
	return profiletest.Record(t, a, game)
}

// stopClock makes noon the store's present.
func stopClock(s *Store) { s.db.now = func() time.Time { return noon } }

func TestTheDailySeedIsAHostsOwnForOneUTCDay(t *testing.T) {
	s := openNew(t)
	seed := s.DailySeed(noon)
	if s.DailySeed(noon.Add(11*time.Hour).In(time.FixedZone("east", 9*3600))) != seed {
		t.Error("the seed changed within its day")
	}
	if slices.Contains([]int{s.DailySeed(noon.Add(12 * time.Hour)), openNew(t).DailySeed(noon), profile.DailySeed(nil, noon)}, seed) {
		t.Error("the seed can be known beforehand")
	}
}

func TestOnlyTheFirstAttemptAtADailyRanks(t *testing.T) {
	s := openNew(t)
	stopClock(s)
	a, quitter, later := login(t, s, "a"), login(t, s, "quitter"), noon.Add(time.Second)
	for _, player := range []*Account{a, quitter} {
		deal(t, player, noon, true)
		deal(t, player, later, false)
		if entry := playDaily(t, player, later, 100); entry.Best || entry.Rank != 0 || !strings.Contains(entry.Unranked, "first attempt") {
			t.Errorf("a second attempt gave %+v", entry)
		}
	}
	if entry := playDaily(t, a, noon, 500); !entry.Best || entry.Rank != 1 {
		t.Errorf("the first attempt gave %+v", entry)
	}
	fresh := login(t, s, "fresh")
	deal(t, fresh, later, true)
	playDaily(t, fresh, later, 100)
	link(t, quitter, fresh)
	wantLeaders(t, s, engine.Daily, "~tabby")
	deal(t, fresh, later.Add(time.Second), false)
	deal(t, fresh, noon.Add(12*time.Hour), true)
}

func TestOthersDailiesOpenWhenTheDayEnds(t *testing.T) {
	s := openNew(t)
	stopClock(s)
	a, b := login(t, s, "a"), login(t, s, "b")
	must(t, a.SaveSettings(t.Context(), named("mia")))
	var entries []profile.Entry
	for i := range 4 {
		dealt := noon.AddDate(0, 0, i-3)
		deal(t, a, dealt, true)
		entries = append(entries, playDaily(t, a, dealt, 500-i))
	}
	yesterday, today := entries[2], entries[3]
	page, err := b.Leaderboards().Player(t.Context(), "mia")
	if err != nil || page.Bests[0].ReplayID != "" || wantLeaders(t, s, engine.Daily, "mia")[0].ReplayID != "" {
		t.Errorf("today's replay is offered: %+v, %v", page, err)
	}
	wantOpen(t, b.Leaderboards(), today.ID, false)
	wantOpen(t, a.Leaderboards(), today.ID, true)
	wantOpen(t, b.Leaderboards(), yesterday.ID, true)
	if rows, err := b.Leaderboards().YesterdaysDaily(t.Context(), 10); err != nil || len(rows) != 1 || rows[0].ReplayID != yesterday.ID {
		t.Errorf("YesterdaysDaily() = %+v, %v", rows, err)
	}
	if rows := rowsIn(t, s, "bests"); rows != 3 {
		t.Errorf("%d rows are kept, want today's, yesterday's and the personal best", rows)
	}
}

func TestARecordedGameHasItsRank(t *testing.T) {
	s := openNew(t)
	a, b, troll := login(t, s, "a"), login(t, s, "b"), login(t, s, "troll")
	profiletest.Record(t, troll, profiletest.Sprint(0, 1))
	must(t, s.Ban(t.Context(), record.Ban{Name: "troll", Account: troll.ID()}))
	ranks := []int{
		profiletest.Record(t, a, profiletest.Sprint(1, 500)).Rank,
		profiletest.Record(t, b, profiletest.Sprint(2, 500)).Rank,
		profiletest.Record(t, b, profiletest.Sprint(3, 400)).Rank,
		profiletest.Record(t, b, profiletest.Sprint(4, 900)).Rank,
		profiletest.Record(t, b, profiletest.Idle(5)).Rank,
	}
	if !slices.Equal(ranks, []int{1, 2, 1, 3, 0}) {
		t.Errorf("ranks = %v", ranks)
	}
}

func TestProgressKeepsTheNewestGames(t *testing.T) {
	s := openNew(t)
	a := login(t, s, "a")
	game := profiletest.ShortMarathon(0, 100).Summary()
	must(t, a.write(t.Context(), func(tx *transaction, id record.AccountID) error {
		for i := range profile.MaxProgress + 2 {
			game.Played = noon.Add(time.Duration(i) * time.Second)
			must(t, saveProgress(t.Context(), tx, map[record.AccountID]replay.Summary{id: game}))
		}
		return nil
	}))
	points, err := a.Progress(t.Context(), engine.Marathon)
	if err != nil || len(points) != profile.MaxProgress || !points[0].Played.Equal(noon.Add(2*time.Second)) {
		t.Errorf("Progress() gave %d points, %v", len(points), err)
	}
}
