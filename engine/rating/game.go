package rating

import (
	"cmp"
	"time"
)

// These limits keep a player from raising a rating with accounts of their own.
const (
	// EstablishedGames is how many games must count before a rating is no longer provisional.
	EstablishedGames = 10
	// RepeatWindow is how long a game against an opponent is remembered in Player.Met.
	RepeatWindow = 7 * 24 * time.Hour

	minPieces = 10
	minTime   = 15 * time.Second

	maxMeetings   = 5    // after so many duels within RepeatWindow, an opponent counts as a provisional one does
	unprovenLimit = 1200 // the most points that provisional and repeated opponents can lead to
	maxLead       = 600  // how far above any other opponent a win can lead
	minLossWeight = 0.1
)

const noteFarAbove = "You are rated far above an opponent."

// Player is one player of a rated game.
type Player struct {
	Rating  Rating
	Counted int // earlier games that counted towards an established rating
	Place   int
	Pieces  int
	Lasted  time.Duration
	// Met is how often the player has lately met each of the game's players, by
	// index. A game against n opponents is 1/n of a meeting with each.
	Met map[int]float64
}

// Outcome is what a game did to a Player.
type Outcome struct {
	Rating  Rating
	Counted int
	Note    string // a sentence that says why the game counted less than usual, if it did
}

// Provisional reports whether a rating with so many counted games is kept off the leaderboard.
func Provisional(counted int) bool { return counted < EstablishedGames }

func (p Player) played() bool { return p.Pieces >= minPieces && p.Lasted >= minTime }

// Rate rates a game of two or more players. It is Update, scaled down for each player by
// the share of their opponents who are provisional, often met, far weaker or barely played.
func Rate(players []Player) []Outcome {
	ratings, places := make([]Rating, len(players)), make([]int, len(players))
	for i, p := range players {
		ratings[i], places[i] = p.Rating, p.Place
	}
	outcomes := make([]Outcome, len(players))
	for i, full := range Update(ratings, places) {
		outcomes[i] = players[i].outcome(full, assess(players, i))
	}
	return outcomes
}

// opposition is what one player's opponents are worth.
type opposition struct {
	gainWeight, lossWeight float64
	limit                  int    // the most points that beating them can lead to
	counts                 bool   // the game is a step towards an established rating
	note                   string // why one of them is worth less
}

func assess(players []Player, self int) opposition {
	var o opposition
	points, gains, losses := players[self].Rating.Points(), 0, 0
	for i, opponent := range players {
		if i == self {
			continue
		}
		repeated := players[self].Met[i] >= maxMeetings
		proven := !repeated && !Provisional(opponent.Counted)
		limit, note := max(unprovenLimit, opponent.Rating.Points()+maxLead), noteFarAbove
		switch {
		case repeated:
			limit, note = unprovenLimit, "You have often played the same opponent this week."
		case !proven:
			limit, note = unprovenLimit, "An opponent's rating is still provisional."
		}
		if proven || points < limit {
			losses++
		}
		if !opponent.played() {
			o.note = "An opponent barely played."
			continue
		}
		o.counts = o.counts || !repeated
		if points < limit {
			gains++
			o.limit = max(o.limit, limit)
		}
		if o.note == "" && (!proven || points >= limit) {
			o.note = note
		}
	}
	opponents := float64(len(players) - 1)
	o.gainWeight, o.lossWeight = float64(gains)/opponents, max(float64(losses)/opponents, minLossWeight)
	return o
}

func (p Player) outcome(full Rating, o opposition) Outcome {
	before, outcome := p.Rating, Outcome{Counted: p.Counted}
	if !p.played() {
		outcome.Rating = Rating{min(full.Mu, before.Mu), before.Sigma}
		if full.Mu > before.Mu {
			outcome.Note = "The game was too short to raise your rating."
		}
		return outcome
	}
	if o.counts {
		outcome.Counted++
	}
	weight := o.lossWeight
	if gain := full.exactPoints() - before.exactPoints(); gain > 0 {
		weight = max(0, min(o.gainWeight, (float64(o.limit)-before.exactPoints())/gain))
	}
	outcome.Rating = Rating{before.Mu + weight*(full.Mu-before.Mu), before.Sigma + weight*(full.Sigma-before.Sigma)}
	if weight < 1 {
		outcome.Note = cmp.Or(o.note, noteFarAbove) + " The game counts less."
	}
	return outcome
}
