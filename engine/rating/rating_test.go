package rating

import (
	"flag"
	"math"
	"testing"

	"pgregory.net/rapid"
)

// The properties have a fixed seed, unless -rapid.seed gives another.
func init() { _ = flag.Set("rapid.seed", "2011") }

// undrifted is a rating that is exactly a newcomer's once Update has added tau.
var undrifted = Rating{startMu, math.Sqrt(startSigma*startSigma - tau*tau)}

func wantRatings(t *testing.T, got []Rating, want ...Rating) {
	t.Helper()
	for i := range want {
		if !(math.Abs(got[i].Mu-want[i].Mu) < 1e-9 && math.Abs(got[i].Sigma-want[i].Sigma) < 1e-9) {
			t.Errorf("player %d: got %v, want %v", i, got[i], want[i])
		}
	}
}

// Between two newcomers c² = 2(σ² + σ²/4) and each wins with chance 1/2,
// so μ moves by σ²/2c and σ² shrinks by the share (σ/c)³/4.
func TestTwoNewcomers(t *testing.T) {
	shift := startSigma / (2 * math.Sqrt(2.5))
	sigma := startSigma * math.Sqrt(1-math.Pow(2.5, -1.5)/4)
	pair := []Rating{undrifted, undrifted}
	wantRatings(t, Update(pair, []int{1, 2}), Rating{25 + shift, sigma}, Rating{25 - shift, sigma})
	wantRatings(t, Update(pair, []int{1, 1}), Rating{25, sigma}, Rating{25, sigma})
}

// The figures are those that the OpenSkill libraries give for this game.
func TestFourNewcomers(t *testing.T) {
	wantRatings(t, Update([]Rating{undrifted, undrifted, undrifted, undrifted}, []int{4, 1, 3, 2}),
		Rating{20.96265504062538, 8.083731307186588},
		Rating{27.795084971874736, 8.263160757613477},
		Rating{24.68943500312503, 8.083731307186588},
		Rating{26.552824984374855, 8.179213704945203},
	)
}

func TestAnUpsetMovesRatingsMore(t *testing.T) {
	pair := []Rating{{35, 4}, {15, 4}}
	expected := Update(pair, []int{1, 2})[0].Mu - 35
	upset := Update(pair, []int{2, 1})[1].Mu - 15
	if expected <= 0 || upset < 5*expected {
		t.Errorf("the favourite gains %v by winning, the underdog %v", expected, upset)
	}
}

func TestTheWinnerGainsAndTheLastLoses(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var before []Rating
		var places []int
		for i := range rapid.IntRange(2, 32).Draw(t, "players") {
			before = append(before, Rating{rapid.Float64Range(-20, 80).Draw(t, "mu"), rapid.Float64Range(0.5, startSigma).Draw(t, "sigma")})
			places = append(places, i+1)
		}
		after, last := Update(before, places), len(before)-1
		if after[0].Mu < before[0].Mu || after[last].Mu > before[last].Mu {
			t.Fatalf("%v became %v", before, after)
		}
		for i, r := range after {
			if !(r.Sigma > 0 && r.Sigma <= before[i].Sigma+tau) {
				t.Fatalf("%v became %v", before[i], r)
			}
		}
	})
}

func TestPoints(t *testing.T) {
	for r, want := range map[Rating]int{New(): 1000, {30, 2}: 1960, {-40, 8}: 0} {
		if got := r.Points(); got != want {
			t.Errorf("%v has %d points, want %d", r, got, want)
		}
	}
}
