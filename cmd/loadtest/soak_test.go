//go:build linux

package bench

import (
	"context"
	"flag"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"
	"time"

	gossh "golang.org/x/crypto/ssh"
	"golang.org/x/sync/errgroup"

	"github.com/lolgrid/lolgrid/app/store"
)

var soakTime = flag.Duration("soak", 0, "how long BenchmarkSoak runs; 0 skips it")

const (
	soakPlayers = 500
	soakRooms   = 60
	longestStay = 40 * time.Second
	// A stall outlasts the host's patience about half the time.
	longestStall = time.Minute
	// The runtime keeps a record of each goroutine that it ever needed at once.
	heapSlack = 12 * mebibyte
)

// stay is one visit, and what it must have left in the database.
type stay struct {
	account        string
	replay, result bool
}

// BenchmarkSoak has people come, play or watch, and then quit, stall or vanish. The
// host must end as it began, with all their games saved.
func BenchmarkSoak(b *testing.B) {
	if *soakTime == 0 {
		b.Skip("needs -soak")
	}
	data := b.TempDir()
	host := serve(b, data)
	before, end := host.scrape(b), time.Now().Add(*soakTime)
	stays := make([][]stay, soakPlayers)
	var crowd errgroup.Group
	for i := range stays {
		crowd.Go(func() error {
			for time.Now().Before(end) {
				s, err := wander(b.Context(), host.ssh)
				if err != nil {
					return err
				}
				stays[i] = append(stays[i], s)
			}
			return nil
		})
	}
	time.Sleep(time.Until(end))
	busy := host.scrape(b)
	must(b, crowd.Wait())

	// Being scraped makes garbage, so the host collects what the visitors left.
	var after metrics
	for deadline := time.Now().Add(4 * patience); ; time.Sleep(10 * time.Millisecond) {
		if after = host.scrape(b); after[goroutines] <= before[goroutines] && after[heap] <= before[heap]+heapSlack {
			break
		}
		if time.Now().After(deadline) {
			b.Error("the host did not return to where it began")
			break
		}
	}
	for _, name := range []string{goroutines, heap, "process_open_fds", "process_resident_memory_bytes", "lolgrid_visitors", "lolgrid_rooms", "lolgrid_bots"} {
		b.Logf("%s: %.0f before, %.0f busy, %.0f after", name, before[name], busy[name], after[name])
	}
	must(b, host.Process.Signal(syscall.SIGTERM))
	must(b, host.Wait())
	audit(b, data, slices.Concat(stays...))
	b.ReportMetric(after["lolgrid_games_finished_total"], "room-games")
}

func wander(ctx context.Context, address string) (stay, error) {
	ctx, vanish := context.WithCancel(ctx)
	defer vanish()
	roomPlayer := master("/bot 1" + enter) // only a master is obeyed, so every game has a bot
	roles := []role{sprinter, novice, expert, roomPlayer, roomPlayer, roomPlayer, watcher, browser}
	r, key := roles[rand.N(len(roles))], newKey()
	// In a taller window a ghost cannot be told from the small boards that a watcher sees.
	v, err := visit(ctx, address, key, window{80 + rand.N(120), 24 + rand.N(20), rand.N(2) == 0}, r.command(rand.N(soakRooms)))
	if err != nil {
		return stay{}, err
	}
	s, end := stay{account: gossh.FingerprintSHA256(key.PublicKey())}, time.Now().Add(rand.N(longestStay))
	time.Sleep(time.Second)
	v.send(r.start)
	for dropped := false; time.Now().Before(end); time.Sleep(keyEvery) {
		switch {
		case r.ready == ghost && v.saw(ghost) && !v.saw(won, lost):
			key := stack[rand.N(len(stack))]
			dropped = v.press(key).size > 0 && key == drop || dropped
		case r.enter == "join" && !v.saw(ghost):
			v.send(enter) // starts the game, if the role of master has come this way
		}
		s.replay = dropped
	}
	s.result = r.enter == "join" && s.replay

	switch rand.N(4) {
	case 0:
		v.conn.Lock()
		defer v.conn.Unlock()
		time.Sleep(rand.N(longestStall))
	case 1:
		v.press("\x03")
	}
	return s, nil
}

func audit(b *testing.B, data string, stays []stay) {
	db, err := store.Open(data)
	must(b, err)
	defer db.Close()
	found := metrics{"visits": float64(len(stays))}
	check := func(what string, due bool, saved int) {
		if due && saved == 0 {
			b.Errorf("a game is missing from the %s", what)
		}
		found[what] += float64(saved)
	}
	for _, s := range stays {
		account, err := db.Login(context.Background(), s.account)
		must(b, err)
		history, err := account.History(context.Background())
		must(b, err)
		career, err := account.Career(context.Background())
		must(b, err)
		check("replays", s.replay, len(history))
		check("results", s.result, career.Games)
	}
	report(b, found)
}
