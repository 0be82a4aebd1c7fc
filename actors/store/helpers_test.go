package store

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/profile"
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
	a, err := s.Login(key)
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
	code, err := heir.LinkCode()
	must(t, err)
	must(t, joiner.Link(code))
}

// race saves a game that the accounts finished in that order.
func race(t *testing.T, s *Store, ids ...AccountID) []Change {
	t.Helper()
	var placings []Placing
	for i, id := range ids {
		placings = append(placings, Placing{Account: id, Name: "racer", Place: i + 1})
	}
	changes, err := s.SaveGame(noon, placings)
	must(t, err)
	return changes
}

func wantCareer(t *testing.T, a *Account, games, wins int) Career {
	t.Helper()
	career, err := a.Career()
	if err != nil || career.Games != games || career.Wins != wins || len(career.Recent) != min(games, recentGames) {
		t.Fatalf("Career() = %+v, %v; want %d games and %d wins", career, err, games, wins)
	}
	return career
}

func wantLeaders(t *testing.T, s *Store, l Ladder, want ...proto.Name) []Rank {
	t.Helper()
	ranks, err := s.Leaders(l, 10)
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
