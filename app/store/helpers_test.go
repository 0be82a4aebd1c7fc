package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

var noon = time.Date(2026, time.March, 1, 12, 0, 0, 0, time.UTC)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Fatalf("got error %v, want one that says %q", err, words)
	}
}

func openIn(tb testing.TB, dir string) *Store {
	tb.Helper()
	s, err := Open(dir)
	must(tb, err)
	tb.Cleanup(func() { must(tb, s.Close()) })
	return s
}

func login(tb testing.TB, s *Store, key string) *Account {
	tb.Helper()
	a, err := s.Login(tb.Context(), key)
	must(tb, err)
	return a
}

func named(name proto.Name) profile.Settings {
	settings := profile.Defaults()
	settings.Name = name
	return settings
}

func link(t *testing.T, joiner, target *Account) {
	t.Helper()
	code, err := target.LinkCode(t.Context())
	must(t, err)
	must(t, joiner.Link(t.Context(), code))
}

// saveGame saves a game that the accounts finished in that order.
func saveGame(t *testing.T, s *Store, ids ...record.AccountID) []record.RatingChange {
	t.Helper()
	changes, err := s.SaveGame(t.Context(), ratedGame(ids...))
	must(t, err)
	return changes
}

func ratedGame(ids ...record.AccountID) record.Game {
	game := record.Game{Played: noon, Rated: true}
	for i, id := range ids {
		game.Placings = append(game.Placings, record.Placing{Account: id, Name: "racer", Place: i + 1, Pieces: 100, Lasted: time.Minute})
	}
	return game
}

func wantCareer(t *testing.T, a *Account, games, wins int) record.Career {
	t.Helper()
	career, err := a.Career(t.Context())
	if err != nil || career.Games != games || career.Wins != wins || len(career.Recent) != min(games, recentGames) {
		t.Fatalf("Career() = %+v, %v; want %d games and %d wins", career, err, games, wins)
	}
	return career
}

func wantLeaders(t *testing.T, s *Store, mode engine.Mode, want ...proto.Name) []record.Leader {
	t.Helper()
	rows, err := s.Leaderboards().Leaders(t.Context(), mode, 10)
	if err != nil || !slices.EqualFunc(rows, want, func(r record.Leader, name proto.Name) bool { return r.Name == name }) {
		t.Fatalf("Leaders(%s) = %+v, %v; want %q", mode, rows, err, want)
	}
	return rows
}

func wantRatings(t *testing.T, s *Store, want ...proto.Name) []record.RatedPlayer {
	t.Helper()
	rows, err := s.Leaderboards().Ratings(t.Context(), 10)
	if err != nil || !slices.EqualFunc(rows, want, func(r record.RatedPlayer, name proto.Name) bool { return r.Name == name }) {
		t.Fatalf("Ratings() = %+v, %v; want %q", rows, err, want)
	}
	return rows
}

func rowsIn(t *testing.T, s *Store, tables ...string) (total int) {
	t.Helper()
	for _, table := range tables {
		var rows int
		must(t, s.db.readers.GetContext(t.Context(), &rows, "SELECT count(*) FROM "+table))
		total += rows
	}
	return total
}

func execute(tb testing.TB, s *Store, query string, args ...any) {
	tb.Helper()
	_, err := s.db.writer.ExecContext(tb.Context(), query, args...)
	must(tb, err)
}

// openFast opens a new store that does not wait for the disk, for tests that write a lot.
func openFast(t *testing.T, options Options) *Store {
	t.Helper()
	s, err := options.Open(t.Context(), t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	execute(t, s, "PRAGMA synchronous = OFF")
	return s
}

// copyFixture returns a data folder with a database from testdata, after any changes to it.
func copyFixture(t *testing.T, name string, changes ...string) string {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, databaseFile)
	must(t, os.WriteFile(path, contents(t, filepath.Join("testdata", name)), 0o600))
	db, err := connect(path, readWrite, 1)
	must(t, err)
	for _, change := range changes {
		_, err := db.ExecContext(t.Context(), change)
		must(t, err)
	}
	must(t, db.Close())
	return dir
}

func openNew(t *testing.T) *Store {
	t.Helper()
	return openFast(t, Options{})
}
