package profile

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// Best is the personal best of a mode.
type Best struct {
	Found   bool           `json:"found"`
	Summary replay.Summary `json:"summary"`
	Splits  []int64        `json:"splits"` // as in figures.Figures; empty if the replay is not kept
}

// NewBest describes a best from its summary and what looking for its replay returned.
func NewBest(summary replay.Summary, game *replay.Replay, err error) (Best, error) {
	best := Best{Found: true, Summary: summary}
	if errors.Is(err, ErrNoReplay) {
		return best, nil
	}
	if err != nil {
		return Best{}, err
	}
	best.Splits = game.Track.Figures().Splits
	return best, nil
}

// MaxProgress is how many games of each mode a profile's progress remembers.
const MaxProgress = 1000

// ProgressPoint is the little that is remembered of a game for a chart.
type ProgressPoint struct {
	Played time.Time     `json:"played"`
	Length time.Duration `json:"length"`
	Pieces int           `json:"pieces"`
	Lines  int           `json:"lines"`
	Attack int           `json:"attack"`
	Score  int           `json:"score"`
}

// NewProgressPoint reports false for a game that says nothing about progress: one
// with no piece, or one of a ranked mode that ended before it had a result.
func NewProgressPoint(s replay.Summary) (ProgressPoint, bool) {
	point := ProgressPoint{
		Played: s.Played.Truncate(time.Millisecond), Length: s.Length,
		Pieces: s.Stats.Pieces, Lines: s.Stats.Lines, Attack: s.Stats.Attack(), Score: s.Stats.Score,
	}
	return point, s.Stats.Pieces > 0 && s.Mode.Valid() && (s.Ranked() || !s.Mode.Info().Ranked)
}

// withGames returns the newest of the points and of a mode's games, once each and oldest first.
func withGames(points []ProgressPoint, mode engine.Mode, games []Entry, limit int) []ProgressPoint {
	points = slices.Clone(points)
	for _, e := range games {
		if point, counts := NewProgressPoint(e.Summary); counts && e.Mode == mode && !e.Imported {
			points = append(points, point)
		}
	}
	slices.SortStableFunc(points, func(a, b ProgressPoint) int { return a.Played.Compare(b.Played) })
	points = slices.CompactFunc(points, func(a, b ProgressPoint) bool { return a.Played.Equal(b.Played) })
	return points[max(len(points)-limit, 0):]
}

// ZenGame is a saved zen game. It is empty for none.
type ZenGame []byte

// NewZenGame saves a game at a position.
func NewZenGame(position engine.Position) (ZenGame, error) {
	return engine.Setup{Mode: engine.Zen, Start: position}.MarshalBinary()
}

// Setup returns the setup that resumes the game, if there is a game.
func (z ZenGame) Setup() (engine.Setup, bool) {
	var setup engine.Setup
	if setup.UnmarshalBinary(z) != nil || setup.Mode != engine.Zen {
		return engine.Setup{}, false
	}
	return setup, true
}

// Check refuses anything but a zen game or none.
func (z ZenGame) Check() error {
	if _, ok := z.Setup(); !ok && len(z) > 0 {
		return errors.New("that is not a zen game")
	}
	return nil
}

// DailySeed returns the piece seed of the UTC day that now is in. A host has a
// secret, so that nobody knows its pieces beforehand. Local play has none.
func DailySeed(secret []byte, now time.Time) int {
	mac := hmac.New(sha256.New, secret)
	mac.Write([]byte("daily " + now.UTC().Format(time.DateOnly)))
	return int(binary.BigEndian.Uint64(mac.Sum(nil)))
}
