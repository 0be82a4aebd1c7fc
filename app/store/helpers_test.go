package store

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/jmoiron/sqlx"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/store/storetest"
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

// writer is for statements that no method of a Store makes.
func writer(s *Store) *sqlx.DB {
	if folder, ok := s.db.backend.(*sqliteFolder); ok {
		return folder.writer
	}
	return s.db.backend.(*postgres).writers
}

func execute(tb testing.TB, s *Store, query string, args ...any) {
	tb.Helper()
	_, err := writer(s).ExecContext(tb.Context(), query, args...)
	must(tb, err)
}

// openFast opens a new SQLite store that does not wait for the disk, for tests that write a lot.
func openFast(tb testing.TB, options Options) *Store {
	tb.Helper()
	s, err := options.Open(tb.Context(), tb.TempDir())
	must(tb, err)
	tb.Cleanup(func() { must(tb, s.Close()) })
	execute(tb, s, "PRAGMA synchronous = OFF")
	return s
}

func openURL(tb testing.TB, options Options, url string) *Store {
	tb.Helper()
	s, err := options.OpenPostgres(tb.Context(), url)
	must(tb, err)
	tb.Cleanup(func() { must(tb, s.Close()) })
	return s
}

// openWith opens a new store: on PostgreSQL if the environment names one, and else on SQLite.
func openWith(tb testing.TB, options Options) *Store {
	tb.Helper()
	if os.Getenv(storetest.Variable) != "" {
		return openURL(tb, options, storetest.Postgres(tb))
	}
	return openFast(tb, options)
}

func openNew(tb testing.TB) *Store {
	tb.Helper()
	return openWith(tb, Options{})
}

// copyFixture returns a data folder with a database from testdata, after any changes to it.
func copyFixture(t *testing.T, name string, changes ...string) string {
	t.Helper()
	dir := t.TempDir()
	path := filepath.Join(dir, databaseFile)
	must(t, os.WriteFile(path, contents(t, filepath.Join("testdata", name)), 0o600))
	db, err := newSQLitePool(path, readWrite, 1)
	must(t, err)
	for _, change := range changes {
		_, err := db.ExecContext(t.Context(), change)
		must(t, err)
	}
	must(t, db.Close())
	return dir
}

// newDatabase returns a function that opens the same new database each time.
func newDatabase(t *testing.T) func() *Store {
	t.Helper()
	if os.Getenv(storetest.Variable) == "" {
		dir := t.TempDir()
		return func() *Store { return openIn(t, dir) }
	}
	url := storetest.Postgres(t)
	return func() *Store { return openURL(t, Options{}, url) }
}

// openFixture opens a data folder, or else restores its backup to PostgreSQL if the environment names one.
func openFixture(t *testing.T, dir string) *Store {
	t.Helper()
	if os.Getenv(storetest.Variable) == "" {
		return openIn(t, dir)
	}
	url := storetest.Postgres(t)
	must(t, RestoreToPostgres(t.Context(), backupOf(t, dir), url))
	return openURL(t, Options{}, url)
}

// wantProgress checks that a mode's progress has one game.
func wantProgress(t *testing.T, a *Account, mode engine.Mode) {
	t.Helper()
	if points, err := a.Progress(t.Context(), mode); err != nil || len(points) != 1 || points[0].Pieces == 0 {
		t.Errorf("Progress(%v) = %+v, %v", mode, points, err)
	}
}
