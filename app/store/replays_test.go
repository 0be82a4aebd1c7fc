package store

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/profile/profiletest"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

var seatNames = []string{"annabel", "bartholomew", "cassandra", "desmond"}

// ringGame is a game with a replay, which the accounts finished in the order of their seats.
func ringGame(minute int, ids ...record.AccountID) record.Game {
	game := ratedGame(ids...)
	game.Played = noon.Add(time.Duration(minute) * time.Minute)
	var tracks []replay.Track
	for seat := range ids {
		track := profiletest.Marathon(0, 100+seat).Track
		track.Setup.Mode, track.Name, track.Place = engine.Classic, seatNames[seat], seat+1
		tracks = append(tracks, track)
		game.Placings[seat].Seat = seat
	}
	game.Replay = &replay.Replay{Played: game.Played}
	game.Replay.SetTracks(tracks, 0)
	return game
}

func save(tb testing.TB, s *Store, game record.Game) []record.RatingChange {
	tb.Helper()
	changes, err := s.SaveGame(tb.Context(), game)
	must(tb, err)
	return changes
}

func wantGames(t *testing.T, a *Account, games int) []profile.Entry {
	t.Helper()
	history, err := a.History(t.Context())
	if err != nil || len(history) != games {
		t.Fatalf("History() = %+v, %v; want %d games", history, err, games)
	}
	return history
}

func wantOpen(t *testing.T, viewer *Leaderboards, id string, open bool) {
	t.Helper()
	if _, err := viewer.Replay(t.Context(), id); open && err != nil || !open && !errors.Is(err, profile.ErrNoReplay) {
		t.Errorf("Replay() gave %v; want it open: %v", err, open)
	}
}

func TestARoomsReplayIsStoredOnceAndOpensFromEachSeat(t *testing.T) {
	s := openNew(t)
	a, b := login(t, s, "a"), login(t, s, "b")
	game := ringGame(0, a.ID(), 0, b.ID())
	game.ID = "one"
	save(t, s, game)
	save(t, s, game)
	entry := wantGames(t, b, 1)[0]
	if entry.Place != 3 || entry.Players != 3 || entry.Opponents != "annabel, bartholomew" || rowsIn(t, s, "replays") != 1 {
		t.Errorf("got %+v", entry)
	}
	profiletest.WantHistory(t, b, entry)
	if played, err := b.Replay(t.Context(), entry.ID); err != nil || played.Seat != 2 || played.Name != "cassandra" {
		t.Errorf("Replay() = %+v, %v", played, err)
	}
	wantProgress(t, a, engine.Classic)
	link(t, a, b)
	wantGames(t, b, 1)
}

func TestAPrivateGameShowsOnlyToItsPlayers(t *testing.T) {
	s := openNew(t)
	a, b, stranger := login(t, s, "a"), login(t, s, "b"), login(t, s, "c")
	must(t, a.SaveSettings(t.Context(), named("mia")))
	private := ringGame(1, a.ID(), b.ID())
	private.Private = true
	save(t, s, ringGame(0, a.ID(), b.ID()))
	save(t, s, private)
	history := wantGames(t, a, 2)
	for viewer, games := range map[*Leaderboards]int{a.Leaderboards(): 2, b.Leaderboards(): 2, stranger.Leaderboards(): 1, s.Leaderboards(): 1} {
		wantOpen(t, viewer, history[0].ID, games == 2)
		wantOpen(t, viewer, history[1].ID, true)
		if page, err := viewer.Player(t.Context(), "mia"); err != nil || len(page.Career.Recent) != games {
			t.Errorf("Player() = %+v, %v; want %d games", page, err, games)
		}
	}
}

func TestDeletingAnAccountTakesItsNameOutOfSharedGames(t *testing.T) {
	s := openNew(t)
	a, b := login(t, s, "a"), login(t, s, "b")
	save(t, s, ringGame(0, a.ID(), b.ID()))
	for minute := range 100 { // even once it has dropped the game itself
		profiletest.Record(t, a, profiletest.Idle(1000+minute))
	}
	must(t, a.Delete(t.Context()))
	save(t, s, ringGame(1, a.ID(), b.ID())) // or was in a game at the time
	for _, entry := range wantGames(t, b, 2) {
		played, err := b.Replay(t.Context(), entry.ID)
		if err != nil || played.Others[0].Name != deletedName || entry.Opponents != deletedName {
			t.Errorf("%+v has the replay %+v, %v", entry, played, err)
		}
	}
	const name = `'%annabel%'`
	if rowsIn(t, s, "seats WHERE name LIKE "+name, "history WHERE summary LIKE "+name) > 0 {
		t.Error("the name is still stored")
	}
	must(t, b.Delete(t.Context()))
	if rowsIn(t, s, "replays", "seats", "games") > 0 {
		t.Error("a game outlived its players")
	}
}

func TestASharedReplayGoesWithItsLastOwner(t *testing.T) {
	s := openNew(t)
	a, b := login(t, s, "a"), login(t, s, "b")
	save(t, s, ringGame(0, a.ID(), b.ID()))
	for i, owner := range []*Account{a, b} {
		if rowsIn(t, s, "seats") != 2 {
			t.Fatalf("the replay went with %d of its owners", i)
		}
		for minute := range 100 {
			profiletest.Record(t, owner, profiletest.Idle(1000+minute))
		}
	}
	if rowsIn(t, s, "seats") != 0 || rowsIn(t, s, "replays") != 200 {
		t.Error("the replay outlived its owners")
	}
}

func TestAnAllowanceDecidesWhoKeepsASharedReplay(t *testing.T) {
	spent, charged := netip.MustParseAddr("192.0.2.1"), 0
	s := openWith(t, Options{MayStore: func(address netip.Addr, bytes int) bool {
		if address != spent {
			charged += bytes
		}
		return address != spent
	}})
	a, b := login(t, s, "a"), login(t, s, "b")
	game := ringGame(0, a.ID(), b.ID())
	game.Placings[0].Address = spent
	save(t, s, game)
	wantGames(t, a, 0)
	wantCareer(t, a, 1, 1)
	if size := wantGames(t, b, 1)[0].Size; charged < size {
		t.Errorf("%d bytes were charged for %d", charged, size)
	}
}

func TestTeamsAndHandicapsAreUnrated(t *testing.T) {
	s := openNew(t)
	a, b := login(t, s, "a").ID(), login(t, s, "b").ID()
	teams, handicap := ringGame(0, a, b), ringGame(1, a, b)
	teams.Replay.Team, handicap.Replay.Setup.Handicap = 1, 50
	if changes := slices.Concat(save(t, s, teams), save(t, s, handicap)); len(changes) > 0 {
		t.Errorf("changes = %+v", changes)
	}
	if got, err := s.Rating(t.Context(), a); err != nil || got != record.NewRating() {
		t.Errorf("Rating() = %+v, %v", got, err)
	}
	change := save(t, s, ringGame(2, a, b))[0]
	if got, err := s.Rating(t.Context(), a); err != nil || got.Points != change.After {
		t.Errorf("after %+v, Rating() = %+v, %v", change, got, err)
	}
}

func TestAPlayersPage(t *testing.T) {
	s := openNew(t)
	a, b, namesake := login(t, s, "a"), login(t, s, "b"), login(t, s, "c")
	best := profiletest.Record(t, a, profiletest.Sprint(0, 100))
	profiletest.Record(t, namesake, profiletest.Sprint(1, 200))
	save(t, s, ringGame(1, a.ID(), b.ID()))
	save(t, s, ringGame(2, b.ID(), a.ID()))
	save(t, s, ringGame(3, a.ID(), namesake.ID()))
	last := save(t, s, ringGame(4, a.ID(), b.ID()))[0]

	_, err := b.Leaderboards().Player(t.Context(), "~tabby")
	wantError(t, err, "several players")
	name := wantLeaders(t, s, engine.Sprint, "~tabby", "~tabby")[0].Page
	page, err := b.Leaderboards().Player(t.Context(), name)
	must(t, err)
	recent := page.Career.Recent[0]
	got := fmt.Sprintf("%s %+v, %d ratings, %d games, %s against %s", page.Name, *page.Against, len(page.Ratings), page.Career.Games, recent.Mode, recent.Opponents)
	if got != "~tabby {Games:3 Wins:1 Losses:2}, 4 ratings, 4 games, classic against bartholomew" {
		t.Error(got)
	}
	if page.Ratings[3].Points != last.After || len(page.Bests) != 1 || page.Bests[0].ReplayID != best.ID {
		t.Errorf("got %+v", page)
	}
	wantOpen(t, s.Leaderboards(), recent.ReplayID, true)

	must(t, s.Ban(t.Context(), record.Ban{Name: "a", Account: a.ID()}))
	wantOpen(t, s.Leaderboards(), recent.ReplayID, false)
	_, err = b.Leaderboards().Player(t.Context(), name)
	wantError(t, err, "nobody")
}

func TestARoomsGamePushesTheOldestOutOfEachHistory(t *testing.T) {
	t.Parallel()
	s := openNew(t)
	a, b, c := login(t, s, "a"), login(t, s, "b"), login(t, s, "c")
	best := profiletest.Record(t, a, profiletest.Sprint(0, 100))
	save(t, s, ringGame(0, a.ID(), b.ID(), c.ID()))
	for minute := range 101 {
		save(t, s, ringGame(1+minute, a.ID(), b.ID()))
	}
	wantGames(t, b, 100)
	wantOpen(t, c.Leaderboards(), wantGames(t, c, 1)[0].ID, true)
	if oldest := wantGames(t, a, 101)[100]; oldest.ID != best.ID || rowsIn(t, s, "replays") != 102 {
		t.Errorf("the oldest game is %+v, and %d replays are left", oldest, rowsIn(t, s, "replays"))
	}
}
