package store

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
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
	a, err := s.Login(context.Background(), key)
	must(tb, err)
	return a
}

func named(name proto.Name) profile.Settings {
	settings := profile.Defaults()
	settings.Name = name
	return settings
}

func link(t *testing.T, joiner, heir *Account) {
	t.Helper()
	code, err := heir.LinkCode(context.Background())
	must(t, err)
	must(t, joiner.Link(context.Background(), code))
}

// race saves a game that the accounts finished in that order.
func race(t *testing.T, s *Store, ids ...record.AccountID) []record.RatingChange {
	t.Helper()
	var placings []record.Placing
	for i, id := range ids {
		placings = append(placings, record.Placing{Account: id, Name: "racer", Place: i + 1})
	}
	changes, err := s.SaveGame(context.Background(), record.Game{Played: noon, Rated: true, Placings: placings})
	must(t, err)
	return changes
}

func wantCareer(t *testing.T, a *Account, games, wins int) Career {
	t.Helper()
	career, err := a.Career(context.Background())
	if err != nil || career.Games != games || career.Wins != wins || len(career.Recent) != min(games, recentGames) {
		t.Fatalf("Career() = %+v, %v; want %d games and %d wins", career, err, games, wins)
	}
	return career
}

func wantLeaders(t *testing.T, s *Store, l Ladder, want ...proto.Name) []Rank {
	t.Helper()
	ranks, err := s.Leaders(context.Background(), l, 10)
	if err != nil || !slices.EqualFunc(ranks, want, func(r Rank, name proto.Name) bool { return r.Name == name }) {
		t.Fatalf("Leaders(%d) = %+v, %v; want %q", l, ranks, err, want)
	}
	return ranks
}

func rowsIn(t *testing.T, s *Store, tables ...string) (total int) {
	t.Helper()
	for _, table := range tables {
		var rows int
		must(t, get(s.readers, "SELECT count(*) FROM "+table).Scan(&rows))
		total += rows
	}
	return total
}

func pragma(t *testing.T, s *Store, setting string) {
	t.Helper()
	_, err := s.writer.ExecContext(t.Context(), "PRAGMA "+setting)
	must(t, err)
}
