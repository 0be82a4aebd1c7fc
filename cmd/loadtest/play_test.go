//go:build linux

package bench

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile/profiletest"
	"github.com/lolgrid/lolgrid/app/store"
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
	chatter  = role{enter: "join", start: "o", ready: roomScreen, script: strings.Split("o hai, i can haz game"+enter, "")}
)

// menu chooses an item of the main menu, counted from 0.
func menu(item int) string { return strings.Repeat("j", item) + enter }

// master starts a room's game, after some chat commands.
func master(commands string) role {
	r := member
	r.start = commands + enter
	return r
}

// sceneOf is a cast in the usual window, for the usual time.
func sceneOf(groups int, cast ...role) scene { return scene{groups, cast, small, playTime} }

func (s scene) in(w window) scene {
	s.window = w
	return s
}

func times(count int, r role) []role { return slices.Repeat([]role{r}, count) }

// compare reports a scene, and its ratios to the floor with as many players. A shared
// machine drifts, so each scene has a floor of its own, just before it.
func (s scene) compare(b *testing.B, start func() *server) {
	least := sceneOf(s.players(), echoed).run(b, baseline(b, floor))
	ours := s.run(b, start())
	ours.report(b)
	report(b, metrics{"x-p50": ours.delay(0.5) / least.delay(0.5), "x-p99": ours.delay(0.99) / least.delay(0.99), "x-cpu": ours.cpu / least.cpu})
}

// measure runs a scene on lolgrid serve, and again at ten times its size.
func (s scene) measure(b *testing.B) { s.measureAt(b, s.groups, 10*s.groups) }

func (s scene) measureAt(b *testing.B, groups ...int) {
	for _, s.groups = range groups {
		b.Run(fmt.Sprint(s.players()), func(b *testing.B) {
			s.compare(b, func() *server { return serve(b, b.TempDir()) })
		})
	}
}

func BenchmarkFloor(b *testing.B) {
	for _, players := range []int{1, 100, 1000, 2000} {
		b.Run(fmt.Sprint(players), func(b *testing.B) {
			sceneOf(players, echoed).run(b, baseline(b, floor)).report(b)
		})
	}
}

// Sprints make so little garbage that it takes longer to see a collection.
func BenchmarkSprint(b *testing.B) {
	scene{cast: []role{sprinter}, window: small, length: 2 * playTime}.measureAt(b, 1, 100, 1000, 2000)
}

func BenchmarkStockRenderer(b *testing.B) {
	for _, players := range []int{1, 100} {
		b.Run(fmt.Sprint(players), func(b *testing.B) {
			sceneOf(players, sprinter).compare(b, func() *server { return baseline(b, stock) })
		})
	}
}

func BenchmarkWindow(b *testing.B) {
	in := sceneOf(100, sprinter).in
	b.Run("80x24-truecolor", func(b *testing.B) { in(window{80, 24, true}).measureAt(b, 100) })
	b.Run("200x60", func(b *testing.B) { in(window{200, 60, false}).measureAt(b, 100) })
	b.Run("200x60-truecolor", in(large).measure)
}

// The fourth of each ring is a bot, because a script clears no lines and so sends none.
func BenchmarkRings(b *testing.B) {
	rings := sceneOf(33, master("/bot 5"+enter), member, member)
	b.Run("80x24", rings.measure)
	b.Run("200x60-truecolor", rings.in(large).measure)
}

func BenchmarkBots(b *testing.B) {
	b.Run("level1", sceneOf(100, novice).measure)
	b.Run("level5", sceneOf(100, expert).measure)
	b.Run("level1-200x60-truecolor", sceneOf(100, novice).in(large).measure)
	b.Run("level5-200x60-truecolor", sceneOf(100, expert).in(large).measure)
}

func BenchmarkFullRoom(b *testing.B) {
	sceneOf(1, slices.Concat(times(1, master("")), times(31, member), times(100, watcher))...).measure(b)
}

func BenchmarkChat(b *testing.B) { sceneOf(10, times(10, chatter)...).measure(b) }

func BenchmarkLeaderboard(b *testing.B) {
	for _, accounts := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(accounts), func(b *testing.B) {
			data := b.TempDir()
			enrol(b, data, accounts)
			sceneOf(100, browser).compare(b, func() *server { return serve(b, data) })
		})
	}
}

// enrol rates so many accounts. One in 200 has a sprint and a marathon too.
func enrol(b *testing.B, data string, accounts int) {
	db, err := store.Open(data)
	must(b, err)
	defer db.Close()
	placings := make([]record.Placing, 200)
	for game := range accounts / len(placings) {
		var account *store.Account
		for i := range placings {
			account, err = db.Login(context.Background(), fmt.Sprint(game, "/", i))
			must(b, err)
			placings[i] = record.Placing{Account: account.ID(), Name: "cat", Place: i + 1}
		}
		_, err = db.SaveGame(context.Background(), record.Game{Played: time.Now(), Rated: true, Placings: placings})
		must(b, err)
		profiletest.Record(b, account, profiletest.Sprint(game, 500))
		profiletest.Record(b, account, profiletest.Marathon(game, 10))
	}
}
