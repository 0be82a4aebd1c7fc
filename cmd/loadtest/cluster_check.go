package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"maps"
	"slices"
	"time"
)

const (
	// lag is how long after an event the last player may see it, or a piece may take to lock.
	lag = 3 * time.Second
	// savingTime lets the games that have ended reach the database.
	savingTime = 10 * time.Second
)

// stored is what the database holds at the end.
type stored struct {
	games      map[string]time.Time // when each ended
	results    []savedResult
	miscounted int // accounts whose totals are not the sums of their results
}

func readStored(ctx context.Context, database *postgres) (stored, error) {
	games, gamesErr := query[struct {
		ID     string
		Played int64
	}](ctx, database, `SELECT id, played FROM games`)
	results, resultsErr := query[savedResult](ctx, database, `
		SELECT substring(played_as FROM '[a-z]+-[0-9]{5}'), game, change FROM results JOIN ratings USING (account)`)
	miscounted, totalsErr := query[struct{ ID int64 }](ctx, database, `
		SELECT id FROM accounts LEFT JOIN ratings ON ratings.account = id,
			LATERAL (SELECT count(*), coalesce(sum(change), 0) AS change FROM results WHERE results.account = id) AS sums
		WHERE accounts.games <> sums.count OR coalesce(points, 1000) <> 1000 + sums.change`)
	s := stored{games: map[string]time.Time{}, results: results, miscounted: len(miscounted)}
	for _, game := range games {
		s.games[game.ID] = time.UnixMilli(game.Played)
	}
	return s, errors.Join(gamesErr, resultsErr, totalsErr)
}

// check compares what the players saw with what is stored. The players must have stopped.
func (j *journal) check(s stored) error {
	var failures []error
	fail := func(count int, what string) {
		if count > 0 {
			failures = append(failures, fmt.Errorf("%d %s", count, what))
		}
	}
	if len(j.saved) == 0 {
		failures = append(failures, errors.New("no result was shown as saved"))
	}
	fail(j.missingResults(s), "results were shown as saved, and are missing")
	fail(s.miscounted, "accounts have counted a game twice, or not at all")
	fail(j.unknownGames(s), "games are stored that nobody was dealt")
	fail(j.overlappingGames(), "games began while another ran in the same room, which had two owners")
	void := j.voidGames(s)
	for _, p := range j.phases {
		log.Printf("%s: %d games void", p.name, void[p])
		fail(p.failedTracks, "honest tracks were refused in "+p.name)
		if !p.abrupt {
			fail(void[p], "games were not stored in "+p.name)
			fail(p.lostScores, "players lost their score in "+p.name)
		}
	}
	return errors.Join(failures...)
}

// missingResults also counts a result that was shown more often than it is stored.
func (j *journal) missingResults(s stored) (missing int) {
	unshown := map[savedResult]int{}
	for _, r := range s.results {
		unshown[r]++
		unshown[savedResult{r.Player, "", r.Change}]++
	}
	for _, r := range j.saved {
		unshown[r]--
		if unshown[r] < 0 {
			missing++
		}
	}
	return missing
}

// unknownGames leaves out those that ended after the test. A host may deal one to players
// who have stopped looking, and stores it when they disconnect.
func (j *journal) unknownGames(s stored) (unknown int) {
	for id, ended := range s.games {
		if j.games[id] == nil && ended.Before(j.ended) {
			unknown++
		}
	}
	return unknown
}

func (j *journal) overlappingGames() (overlapping int) {
	busyUntil := map[string]time.Time{}
	for _, g := range slices.SortedFunc(maps.Values(j.games), func(a, b *seenGame) int { return a.dealt.Compare(b.dealt) }) {
		if g.dealt.Add(lag).Before(busyUntil[g.room]) {
			overlapping++
		}
		if g.moved.After(busyUntil[g.room]) {
			busyUntil[g.room] = g.moved
		}
	}
	return overlapping
}

// voidGames counts the games that were dealt and not stored, by the phase in which they
// stopped. It leaves out those that the end of the test cut short.
func (j *journal) voidGames(s stored) map[*phase]int {
	void := map[*phase]int{}
	for id, g := range j.games {
		if _, saved := s.games[id]; saved || g.moved.Add(savingTime).After(j.ended) {
			continue
		}
		at := slices.IndexFunc(j.phases, func(p *phase) bool { return p.began.After(g.moved.Add(lag)) })
		if at < 0 {
			at = len(j.phases)
		}
		void[j.phases[at-1]]++
	}
	return void
}

func (j *journal) summary(s stored) result {
	return result{{float64(len(j.games)), "dealt"}, {float64(len(s.games)), "stored"}, {float64(len(j.saved)), "shown-saved"}}
}
