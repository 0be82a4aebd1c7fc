package store

import (
	"fmt"
	"testing"

	"github.com/lolgrid/lolgrid/app/profile/profiletest"
)

// copyAccounts copies one account's sprint to others, each with a time and a rating of its own.
const copyAccounts = `
	WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1) INSERT INTO accounts (id) SELECT i FROM n;
	INSERT INTO ssh_keys (id, account) SELECT id, id FROM accounts WHERE id <= $1;
	INSERT INTO nicknames SELECT id, 'cat' || id, 'cat' || id, 0 FROM accounts WHERE id <= $1;
	INSERT INTO ratings SELECT id, '', 25, 8, id * 7919 % 3000, 10, 10 FROM accounts WHERE id <= $1;
	INSERT INTO bests SELECT id, mode, 0, 30000 + id * 7919 % 90000, 0, id, summary, NULL
		FROM accounts, (SELECT * FROM bests LIMIT 1) WHERE id <= $1`

func BenchmarkStore(b *testing.B) {
	for _, accounts := range []int{10_000, 100_000} {
		s := openIn(b, b.TempDir())
		a, rival := login(b, s, "a"), login(b, s, "b")
		must(b, a.SaveSettings(b.Context(), profiletest.Custom()))
		profiletest.Record(b, a, profiletest.Sprint(0, 500))
		execute(b, s, copyAccounts, accounts)
		run := func(name string, do func() error) {
			b.Run(fmt.Sprintf("%d accounts/%s", accounts, name), func(b *testing.B) {
				for b.Loop() {
					must(b, do())
				}
			})
		}
		run("Login", func() error { _, err := s.Login(b.Context(), "a"); return err })
		run("Settings", func() error { _, err := a.Settings(b.Context()); return err })
		run("SaveGame", func() error {
			_, err := s.SaveGame(b.Context(), ratedGame(a.ID(), rival.ID()))
			return err
		})
	}
}
