package rating

import (
	"testing"
	"time"
)

func established(r Rating, place int) Player {
	return Player{Rating: r, Counted: EstablishedGames, Place: place, Pieces: 100, Lasted: time.Minute}
}

func TestAFairGameCountsInFull(t *testing.T) {
	ratings := []Rating{{25, 3}, {28, 4}, {24, 2}}
	want := Update(ratings, []int{1, 2, 3})
	for i, got := range Rate([]Player{established(ratings[0], 1), established(ratings[1], 2), established(ratings[2], 3)}) {
		wantRatings(t, []Rating{got.Rating}, want[i])
		if got.Note != "" || got.Counted != EstablishedGames+1 {
			t.Errorf("player %d: %+v", i, got)
		}
	}
}

func TestQuittingLosesEvenAgainstARepeatedNewcomer(t *testing.T) {
	winner, quitter := established(New(), 1), established(Rating{30, 3}, 2)
	winner.Counted, quitter.Pieces, quitter.Met = 0, 2, map[int]float64{0: 50}
	got := Rate([]Player{winner, quitter})
	if full := Update([]Rating{winner.Rating, quitter.Rating}, []int{1, 2}); got[1].Rating.Mu != full[1].Mu {
		t.Errorf("the quitter has %+v, want the mean of %+v", got[1], full[1])
	}
	if got[0].Rating != winner.Rating || got[0].Counted != 0 {
		t.Errorf("the winner has %+v", got[0])
	}
}

func TestOnlyTheWinnerIsToldThatAGameWasTooShort(t *testing.T) {
	winner, loser := established(Rating{25, 2}, 1), established(Rating{25, 2}, 2)
	winner.Pieces, loser.Pieces = 1, 1
	if got := Rate([]Player{winner, loser}); got[0].Note == "" || got[1].Note != "" {
		t.Errorf("the notes are %q and %q", got[0].Note, got[1].Note)
	}
}
