// Package rating rates players from their places in free-for-all games.
//
// It follows the Plackett–Luce model of Weng and Lin, "A Bayesian Approximation
// Method for Online Ranking" (JMLR 12, 2011), with one player a team.
package rating

import "math"

const (
	startMu    = 25.0
	startSigma = startMu / 3
	beta       = startSigma / 2   // how much one game's performance varies around skill
	tau        = startSigma / 100 // uncertainty added before each game, so that no rating freezes
	kappa      = 0.0001           // the least share of its variance that a rating keeps

	startPoints    = 1000
	pointsPerSkill = 40
)

// Rating is a belief about a player's skill: its mean and standard deviation.
type Rating struct{ Mu, Sigma float64 }

// New returns the rating of a player with no games.
func New() Rating { return Rating{startMu, startSigma} }

// Points is the number to show and rank by: a skill that the player almost surely
// has (Mu − 3 Sigma), scaled so that a newcomer has 1000. It is never negative.
func (r Rating) Points() int { return max(0, int(math.Round(r.exactPoints()))) }

func (r Rating) exactPoints() float64 { return startPoints + pointsPerSkill*(r.Mu-3*r.Sigma) }

// Update returns the ratings after a game in which the player with ratings[i]
// took places[i]. A lower place is better, and equal places are a tie.
func Update(ratings []Rating, places []int) []Rating {
	variances := make([]float64, len(ratings))
	var spread float64 // the paper's c
	for i, r := range ratings {
		variances[i] = r.Sigma*r.Sigma + tau*tau
		spread += variances[i] + beta*beta
	}
	spread = math.Sqrt(spread)
	strength := func(i int) float64 { return math.Exp(ratings[i].Mu / spread) }

	// Each place is a contest among those who did not do better.
	contenders := map[int]float64{}
	winners := map[int]float64{}
	for _, place := range places {
		winners[place]++
	}
	for place := range winners {
		for i := range ratings {
			if places[i] >= place {
				contenders[place] += strength(i)
			}
		}
	}

	updated := make([]Rating, len(ratings))
	for i, r := range ratings {
		surprise, information := 1/winners[places[i]], 0.0
		for _, place := range places {
			if place <= places[i] {
				chance := strength(i) / contenders[place]
				surprise -= chance / winners[place]
				information += chance * (1 - chance) / winners[place]
			}
		}
		sigma := math.Sqrt(variances[i])
		share := sigma / spread
		updated[i] = Rating{
			Mu:    r.Mu + variances[i]/spread*surprise,
			Sigma: sigma * math.Sqrt(max(1-share*share*share*information, kappa)),
		}
	}
	return updated
}
