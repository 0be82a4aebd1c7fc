package bot_test

import (
	"cmp"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/engine/bot/search"
)

// player is a bot at a game, driven as a host would drive it.
type player struct {
	bot         *bot.Bot
	game        engine.Game
	plainAttack int
}

// chooser lets a test pick a bot's skill.
type chooser struct{ *search.Planner }

func (c chooser) Choose(p *search.Position) (search.Move, bool) { return c.Planner.Choose(p), true }

func newPlayer(level bot.Level, pps float64, mode engine.Mode, pieceSeed int, seed uint64) *player {
	return &player{bot: bot.New(level, pps, seed), game: engine.New(engine.Setup{Mode: mode, PieceSeed: pieceSeed, HoleSeed: seed})}
}

func (p *player) playing() bool { return p.game.State() == engine.Playing }

// step plays up to the bot's deadline and returns the lines it sent.
func (p *player) step() (sent int) {
	note := func(drop engine.Drop, locked bool) bool {
		if locked {
			sent += drop.Sent
			p.plainAttack += plainAttack(drop)
		}
		return locked
	}
	for note(p.game.Advance(p.bot.Deadline())) {
	}
	for _, key := range p.bot.Keys(&p.game) {
		note(p.game.Press(key))
	}
	return sent
}

// plainAttack is the count by which bots are usually compared: 1, 2 and 4 for clears, 2, 4 and 6 for
// T-spins, and 1 for back-to-back. Combos and perfect clears add nothing, and a mini is a plain clear.
func plainAttack(d engine.Drop) int {
	rules := engine.Modern2.Rules()
	return rules.Attack(engine.Drop{Cleared: d.Cleared, Spin: d.Spin && !d.Mini, BackToBack: d.BackToBack && !d.Mini})
}

func (p *player) play(pieces int) engine.Stats {
	for p.playing() && p.game.Stats().Pieces < pieces {
		p.step()
	}
	return p.game.Stats()
}

// ring plays until one player is left, and returns that one.
func ring(players ...*player) *player {
	for len(players) > 1 {
		due := slices.MinFunc(players, func(a, b *player) int { return cmp.Compare(a.bot.Deadline(), b.bot.Deadline()) })
		starboard := players[(slices.Index(players, due)+1)%len(players)]
		starboard.game.Receive(due.step())
		players = slices.DeleteFunc(players, func(p *player) bool { return !p.playing() })
	}
	return players[0]
}

// duel reports whether the first level wins.
func duel(mode engine.Mode, first, second bot.Level, seed uint64) (won bool, length time.Duration) {
	a := newPlayer(first, 0, mode, int(seed), seed)
	b := newPlayer(second, 0, mode, int(seed), ^seed)
	return ring(a, b) == a, a.game.Now()
}

func TestPaceHolds(t *testing.T) {
	for _, c := range []struct {
		level     bot.Level
		pps, want float64
		pieces    int
	}{
		{1, 0, 0.4, 20},
		{5, 0, 3, 100},
		{4, 30, 30, 300},
		{4, 0.1, 0.1, 30},
		{6, 0.5, 0.5, 300}, // tucks lock before their time
	} {
		p := newPlayer(c.level, c.pps, engine.Classic, 42, 1)
		got := float64(p.play(c.pieces).Pieces) / p.game.Now().Seconds()
		if math.Abs(got/c.want-1) > 0.01 {
			t.Errorf("level %d at pps %v: %.3f pieces a second, want %v", c.level, c.pps, got, c.want)
		}
	}
}

func TestDeadlinesMoveOnInWholeMilliseconds(t *testing.T) {
	for _, pps := range []float64{math.NaN(), -1, 1e-300, 0.01, 7, 30, 1e9, math.Inf(1)} {
		p := newPlayer(3, pps, engine.Modern, 7, 1)
		for range 100 {
			p.step()
			if next := p.bot.Deadline(); next <= p.game.Now() || next%time.Millisecond != 0 {
				t.Fatalf("pps %v: deadline %v at %v", pps, next, p.game.Now())
			}
		}
	}
}

func TestAStalledBotDoesNotRushToCatchUp(t *testing.T) {
	p := newPlayer(4, 10, engine.Classic, 1, 1)
	p.step()
	p.game.Advance(5 * time.Second)
	for p.game.Now() < 6*time.Second {
		p.step()
	}
	if pieces := p.game.Stats().Pieces; pieces > 13 {
		t.Errorf("%d pieces in the second after a stall, want about 10", pieces)
	}
}

func TestASlowBotSurvivesGravityFasterThanItsPace(t *testing.T) {
	p := newPlayer(4, 0.1, engine.Marathon, 12345, 1)
	if stats := p.play(1500); !p.playing() || p.game.Speed() < 400 {
		t.Errorf("playing: %v after %d lines, at %.0f cells a second", p.playing(), stats.Lines, p.game.Speed())
	}
}

func TestLevel4AttacksAndKeepsALowStack(t *testing.T) {
	for seed := range 10 {
		p := newPlayer(4, 30, engine.Classic, 42+seed, uint64(seed))
		low := 0
		for piece := range 150 {
			p.play(piece + 1)
			if stack := p.game.Stack(); stack.Height() <= 7 {
				low++
			}
		}
		if sent := p.game.Stats().Sent; !p.playing() || sent < 5 || low < 75 {
			t.Errorf("seed %d: playing %v, sent %d, low for %d of 150 pieces", seed, p.playing(), sent, low)
		}
	}
}

func TestHigherLevelsWin(t *testing.T) {
	for level := bot.MinLevel + 1; level <= 6; level++ { // BenchmarkLevelDuels has the rest, whose games are long
		wins := 0
		for seed := range uint64(5) {
			if won, _ := duel(engine.Classic, level, level-1, seed+1); won {
				wins++
			}
		}
		if wins < 4 {
			t.Errorf("level %d won %d of 5 against the level below", level, wins)
		}
	}
}

func TestLevel6AttacksWithSpinsAndDigs(t *testing.T) {
	p := newPlayer(6, 0, engine.Modern2, 1, 1)
	if p.play(500); !p.playing() || p.plainAttack < 280 { // quads alone could reach 250
		t.Errorf("playing: %v, with an attack of %d in 500 pieces", p.playing(), p.plainAttack)
	}
	p = newPlayer(6, 0, engine.Cheese100, 1, 1)
	if stats := p.play(300); p.game.State() != engine.Finished {
		t.Errorf("it dug out %d lines with %d pieces", stats.Dug, stats.Pieces)
	}
}

func TestLevel1SoonLosesByItself(t *testing.T) {
	for seed := range 20 {
		p := newPlayer(1, 0, engine.Classic, seed+1, uint64(seed))
		if stats := p.play(400); p.playing() || stats.Pieces < 25 {
			t.Errorf("seed %d: playing %v after %d pieces", seed, p.playing(), stats.Pieces)
		}
	}
}

// The newcomer is a model: it plays a piece every two seconds, with no hold or
// lookahead, and so badly that it tops out by itself in about 200 pieces.
func TestANewcomerUsuallyBeatsThreeLevel1Bots(t *testing.T) {
	const games = 100
	wins := 0
	for game := range games {
		players := make([]*player, 4)
		for i := range players {
			players[i] = newPlayer(1, 0, engine.Classic, game+1, uint64(4*game+i))
		}
		newcomer := newPlayer(1, 0, engine.Classic, game+1, ^uint64(game))
		skill := search.Skill{Width: 1, Depth: 1, Noise: 3100, NoHold: true}
		newcomer.bot = bot.WithChooser(chooser{search.NewPlanner(skill, ^uint64(game))}, 0.5)
		players[0] = newcomer
		if ring(players...) == newcomer {
			wins++
		}
	}
	if wins < games/2 {
		t.Errorf("the newcomer won %d of %d", wins, games)
	}
}

func TestAnEndedGameGetsNoKeys(t *testing.T) {
	p := newPlayer(2, 0, engine.Classic, 1, 1)
	p.game.Receive(25)
	p.play(2)
	if keys := p.bot.Keys(&p.game); len(keys) > 0 || p.bot.Deadline() != engine.Never {
		t.Errorf("keys %v, deadline %v", keys, p.bot.Deadline())
	}
}
