//go:build linux

package bench

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/profile/profiletest"
	"github.com/lolgrid/lolgrid/actors/store"
)

var (
	shuffle = []string{left, right}
	// stack drops 1.4 pieces a second onto three heaps, and never pushes at a wall.
	stack = []string{left, left, left, drop, right, right, right, drop, left, right, drop}

	echoed   = role{ready: anyScreen, script: shuffle}
	sprinter = role{start: menu(4), ready: ghost, script: shuffle}
	novice   = role{start: menu(0), ready: ghost, script: stack}
	expert   = role{start: menu(3) + "jllll" + enter, ready: ghost, script: stack}
	browser  = role{start: menu(6), ready: leaderboard, script: []string{"j", "j", "j", "j", "\t"}}
	member   = role{enter: "join", ready: ghost, script: stack}
	watcher  = role{enter: "watch", ready: roomScreen}
	chatter  = role{enter: "join", ready: roomScreen, script: strings.Split("o hai, i can haz game"+enter, "")}
)

// menu chooses an item of the main menu, counted from 0.
func menu(item int) string { return strings.Repeat("j", item) + enter }

// master starts a room's game, after some chat commands.
func master(commands string) role {
	r := member
	r.start = commands + enter
	return r
}

func times(count int, r role) []role { return slices.Repeat([]role{r}, count) }

// floors are by their number of players. Each is measured once in a run.
var floors = map[int]figures{}

// compare reports a scene, and its ratios to the floor with as many players.
func (s scene) compare(b *testing.B, start func() *server) {
	if _, known := floors[s.players()]; !known {
		floors[s.players()] = scene{s.players(), []role{echoed}, small}.run(b, baseline(b, floor))
	}
	ours, least := s.run(b, start()), floors[s.players()]
	ours.report(b)
	report(b, metrics{"x-p50": ours.delay(0.5) / least.delay(0.5), "x-p99": ours.delay(0.99) / least.delay(0.99), "x-cpu": ours.cpu / least.cpu})
}

// measure runs a cast on lolgrid serve, in each number of groups.
func measure(b *testing.B, w window, cast []role, groups ...int) {
	for _, count := range groups {
		s := scene{count, cast, w}
		b.Run(fmt.Sprint(s.players()), func(b *testing.B) {
			s.compare(b, func() *server { return serve(b, b.TempDir()) })
		})
	}
}

func BenchmarkFloor(b *testing.B) {
	for _, players := range []int{1, 100, 1000, 2000} {
		b.Run(fmt.Sprint(players), func(b *testing.B) {
			floors[players] = scene{players, []role{echoed}, small}.run(b, baseline(b, floor))
			floors[players].report(b)
		})
	}
}

func BenchmarkSprint(b *testing.B) { measure(b, small, []role{sprinter}, 1, 100, 1000, 2000) }

func BenchmarkStockRenderer(b *testing.B) {
	for _, players := range []int{1, 100} {
		b.Run(fmt.Sprint(players), func(b *testing.B) {
			scene{players, []role{sprinter}, small}.compare(b, func() *server { return baseline(b, stock) })
		})
	}
}

func BenchmarkWindow(b *testing.B) {
	b.Run("80x24-truecolor", func(b *testing.B) { measure(b, window{80, 24, true}, []role{sprinter}, 100) })
	b.Run("200x60", func(b *testing.B) { measure(b, window{200, 60, false}, []role{sprinter}, 100) })
	b.Run("200x60-truecolor", func(b *testing.B) { measure(b, window{200, 60, true}, []role{sprinter}, 100, 1000) })
}

// The fourth of each ring is a bot, because a script clears no lines and so sends none.
func BenchmarkRings(b *testing.B) {
	measure(b, small, []role{master("/bot 5" + enter), member, member}, 33, 333)
}

func BenchmarkBots(b *testing.B) {
	b.Run("level1", func(b *testing.B) { measure(b, small, []role{novice}, 100, 1000) })
	b.Run("level5", func(b *testing.B) { measure(b, small, []role{expert}, 100, 1000) })
}

func BenchmarkFullRoom(b *testing.B) {
	measure(b, small, slices.Concat([]role{master("")}, times(31, member), times(100, watcher)), 1, 10)
}

func BenchmarkChat(b *testing.B) { measure(b, small, times(10, chatter), 10, 100) }

func BenchmarkLeaderboard(b *testing.B) {
	for _, accounts := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(accounts), func(b *testing.B) {
			data := b.TempDir()
			enrol(b, data, accounts)
			scene{100, []role{browser}, small}.compare(b, func() *server { return serve(b, data) })
		})
	}
}

// enrol rates so many accounts. One in 200 has a sprint and a marathon too.
func enrol(b *testing.B, data string, accounts int) {
	db, err := store.Open(data)
	must(b, err)
	defer db.Close()
	placings := make([]store.Placing, 200)
	for game := range accounts / len(placings) {
		var account *store.Account
		for i := range placings {
			account, err = db.Login(fmt.Sprint(game, "/", i))
			must(b, err)
			placings[i] = store.Placing{Account: account.ID(), Name: "cat", Place: i + 1}
		}
		_, err = db.SaveGame(time.Now(), placings)
		must(b, err)
		profiletest.Record(b, account, profiletest.Sprint(game, 500))
		profiletest.Record(b, account, profiletest.Marathon(game, 10))
	}
}
