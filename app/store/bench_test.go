package store

import (
	"context"
	"fmt"
	"sync"
	"testing"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile/profiletest"
	"github.com/lolgrid/lolgrid/engine"
)

// copyAccounts copies one account's sprint to others, each with a time and a rating of its own.
var copyAccounts = []string{
	`WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < $1) INSERT INTO accounts (id) SELECT i FROM n`,
	`INSERT INTO ssh_keys (id, account) SELECT id, id FROM accounts WHERE id <= $1`,
	`INSERT INTO nicknames SELECT id, 'cat' || id, 'cat' || id, 0 FROM accounts WHERE id <= $1`,
	`INSERT INTO ratings SELECT id, '', 25, 8, id * 7919 % 3000, 10, id % 20 FROM accounts WHERE id <= $1`,
	`INSERT INTO bests SELECT id, mode, 0, 5000 + id * 7919 % 9000, 0, id, summary, NULL
		FROM accounts, (SELECT * FROM bests LIMIT 1) AS best WHERE id <= $1`,
}

// saveUntilDone saves games among the accounts without a pause, and returns a function that stops it.
func saveUntilDone(b *testing.B, s *Store, accounts int) (stop func()) {
	ctx, cancel := context.WithCancel(b.Context())
	var saving sync.WaitGroup
	saving.Go(func() {
		for i := 0; ctx.Err() == nil; i += 2 {
			id := record.AccountID(i%accounts + 1)
			if _, err := s.SaveGame(b.Context(), ringGame(i, id, id+1)); err != nil {
				b.Error(err)
			}
		}
	})
	return func() {
		cancel()
		saving.Wait()
	}
}

// BenchmarkStore times reads on a database at rest, and while results are being written.
// Two of its accounts have played each other 10,000 times.
func BenchmarkStore(b *testing.B) {
	for _, accounts := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(accounts, " accounts"), func(b *testing.B) { benchmarkStore(b, accounts) })
	}
}

func benchmarkStore(b *testing.B, accounts int) {
	ctx, s := b.Context(), openNew(b)
	a, rival := login(b, s, "a"), login(b, s, "b")
	must(b, a.SaveSettings(ctx, named("mia")))
	sprint := profiletest.Record(b, a, profiletest.Sprint(0, 500))
	for _, statement := range copyAccounts {
		execute(b, s, statement, accounts)
	}
	for i := range 10_000 {
		game := ringGame(60*i, a.ID(), rival.ID())
		if i < 9_900 { // these would leave the history anyway
			game.Replay = nil
		}
		save(b, s, game)
	}
	if _, shared := s.db.backend.(*postgres); shared {
		execute(b, s, `VACUUM ANALYZE`)
	}
	run := func(name string, do func() error) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				must(b, do())
			}
		})
	}
	reads := func(when string) {
		boards := rival.Leaderboards()
		run(when+"/sprint board", func() error { _, err := boards.Leaders(ctx, engine.Sprint, MaxLeaders); return err })
		run(when+"/rating board", func() error { _, err := boards.Ratings(ctx, MaxLeaders); return err })
		run(when+"/uncached board", func() error {
			_, err := s.leaderboards.read(ctx, s.db.readers, leaderboardKey{Board: record.Board{Mode: engine.Sprint}})
			return err
		})
		run(when+"/rank", func() error { _, err := readRank(ctx, s.db.readers, sprint); return err })
		run(when+"/page", func() error { _, err := boards.Player(ctx, "mia"); return err })
		run(when+"/login", func() error { _, err := s.Login(ctx, "a"); return err })
	}
	reads("at rest")
	defer saveUntilDone(b, s, accounts)()
	reads("while writing")
}

// BenchmarkSaveGame saves games of four whose histories are full, so that each pushes an old replay out.
func BenchmarkSaveGame(b *testing.B) {
	for _, earlier := range []int{100, keptResults} {
		b.Run(fmt.Sprint(earlier, " earlier games"), func(b *testing.B) {
			s, minute := openNew(b), 0
			saveNext := func() {
				minute += 20
				save(b, s, ringGame(minute, 1, 2, 3, 4))
			}
			for range earlier {
				saveNext()
			}
			if _, shared := s.db.backend.(*postgres); shared {
				execute(b, s, `VACUUM ANALYZE`)
			}
			for b.Loop() {
				saveNext()
			}
		})
	}
}
