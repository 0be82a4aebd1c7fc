package store

import (
	"context"
	"fmt"
	"testing"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile/profiletest"
	"github.com/lolgrid/lolgrid/engine"
)

// crowd copies one account's sprint to others, each with a time and a rating of its own.
const crowd = `
	WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1)
	INSERT INTO accounts SELECT i, 'cat' || i, 'cat' || i, '', 25, 8, i * 7919 % 3000, 1 FROM n;
	INSERT INTO replays SELECT accounts.id, accounts.id, played, true, summary, x''
		FROM accounts, (SELECT * FROM replays LIMIT 1) WHERE accounts.id <= ?1;
	INSERT INTO bests SELECT id, ?2, 0, 30000 + id * 7919 % 90000, id, id FROM accounts WHERE id <= ?1;
	INSERT INTO retired SELECT -id, id FROM accounts WHERE id <= ?1`

func BenchmarkStore(b *testing.B) {
	for _, accounts := range []int{10_000, 100_000} {
		s := openIn(b, b.TempDir())
		a, rival := login(b, s, "a"), login(b, s, "b")
		must(b, a.SaveSettings(context.Background(), profiletest.Custom()))
		profiletest.Record(b, a, profiletest.Sprint(0, 500))
		must(b, s.write(func(tx *transaction) error { return tx.exec(crowd, accounts, engine.Sprint) }))
		run := func(name string, do func() error) {
			b.Run(fmt.Sprintf("%d accounts/%s", accounts, name), func(b *testing.B) {
				for b.Loop() {
					must(b, do())
				}
			})
		}
		run("sprint top 20", func() error { _, err := s.readLeaders(Sprint, 20); return err })
		run("rated top 20", func() error { _, err := s.readLeaders(Rated, 20); return err })
		run("Login", func() error { _, err := s.Login(context.Background(), "a"); return err })
		run("Settings", func() error { _, err := a.Settings(context.Background()); return err })
		run("SaveGame", func() error {
			_, err := s.SaveGame(context.Background(), record.Game{Played: noon, Rated: true, Placings: []record.Placing{{Account: a.ID(), Place: 1}, {Account: rival.ID(), Place: 2}}})
			return err
		})
	}
}
