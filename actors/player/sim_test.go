package player_test

import (
	"flag"
	"maps"
	"slices"
	"testing"
)

var (
	simGames = flag.Int("games", 0, "simulate so many games (default: what takes a few seconds)")
	simSeed  = flag.Uint64("seed", 0, "simulate only this seed's scenario, and print its trace")
)

// TestSimulation plays scenarios of whole players around the real lobby, on a
// virtual clock and network that carries real lolspeak (simnet_test.go). A seed
// decides who comes and how they play (simscenario_test.go), and what goes wrong
// (simfault_test.go). The checker (simcheck_test.go) checks that:
//
//   - there are never two winners, and nobody wins while another plays on;
//   - the survivors form one ring again within the time that each place is allowed;
//   - nobody waits for ever;
//   - with no faults, every penalty line sent is cancelled, landed or still queued;
//   - gravity waits for a player with no link;
//   - each replay ends on the board that was played;
//   - a 2011 lobby hears no extension but the opening question.
func TestSimulation(t *testing.T) {
	seen := tally{}
	if *simSeed != 0 {
		if err := simulate(*simSeed, seen, t.Output()); err != nil {
			t.Fatal(err)
		}
		return
	}
	want := scaled(2000)
	if *simGames > 0 {
		want = *simGames
	}
	for seed := uint64(1); seen[games] < want; seed++ {
		if err := simulate(seed, seen, nil); err != nil {
			t.Fatalf("%v\nFor the trace: go test ./actors/player -run Simulation -seed %d", err, seed)
		}
		if seed%5000 == 0 {
			t.Logf("%d games in %d scenarios", seen[games], seed)
		}
	}
	for _, counter := range slices.Sorted(maps.Keys(seen)) {
		t.Logf("%9d %s", seen[counter], counter)
	}
	for _, counter := range counters {
		if seen[counter] == 0 {
			t.Errorf("the simulation saw no %s", counter)
		}
	}
}

// A tally counts what the simulation came across, to show that it is not idle.
type (
	tally   map[counter]int
	counter string
)

const (
	games        counter = "games"
	bigGames     counter = "games of more than 16"
	oldGames     counter = "games in a 2011 lobby"
	rematches    counter = "rematches"
	wins         counter = "wins"
	losses       counter = "losses"
	crashes      counter = "crashes"
	freezes      counter = "freezes"
	noShows      counter = "no-shows"
	resets       counter = "resets in the ring"
	lobbyResets  counter = "resets in the lobby"
	earlyCalls   counter = "early HOHAIs"
	wholeRings   counter = "rings found whole in time"
	penaltyLines counter = "penalty lines accounted for"
	waits        counter = "steps in which gravity waited"
)

var counters = []counter{
	games, bigGames, oldGames, rematches, wins, losses, crashes, freezes, noShows,
	resets, lobbyResets, earlyCalls, wholeRings, penaltyLines, waits,
}
