package engine

import (
	"math"
	"testing"
	"time"
)

func TestSpeedCurve(t *testing.T) {
	for _, lines := range []int{0, 9, 10, 19, 20, 100, 500, 900} {
		g := gameWith(Classic, O)
		g.stats.Lines = lines
		if speed := math.Pow(0.9, -float64(lines/10)); math.Abs(g.Speed()/speed-1) > 1e-3 {
			t.Errorf("%d lines: speed %v, want %v", lines, g.Speed(), speed)
		}
	}
}

func TestAPieceFallsOnTime(t *testing.T) {
	for lines, tenCells := range map[int]time.Duration{0: 10_000 * ms, 10: 9000 * ms, 30: 7290 * ms, 400: 148 * ms} {
		g := gameWith(Classic, O)
		g.stats.Lines = lines
		g.spawn()
		g.wait(tenCells - ms)
		want(t, "cells fallen just before", g.piece.y, 9)
		g.wait(ms)
		want(t, "cells fallen", g.piece.y, 10)
	}
}

func TestAtTheHighestSpeedsTheLockDelayRemains(t *testing.T) {
	for _, lines := range []int{1000, 100_000, math.MaxInt32} {
		g := gameWith(Marathon, O)
		g.stats.Lines = lines
		g.spawn()
		g.wait(ms)
		want(t, "piece", g.Piece(), g.Ghost())
		want(t, "deadline", g.Deadline(), 501*ms)
	}
}

func TestKeysDoNotStallGravity(t *testing.T) {
	g := gameWith(Classic, T)
	for i := range 100 {
		g.play([]Action{Left, TurnRight, Right, TurnHalf}[i%4])
		g.wait(100 * ms)
	}
	want(t, "cells fallen in ten seconds", g.piece.y, 10)
}

func TestLockDelay(t *testing.T) {
	for moves, lockAt := range map[int]time.Duration{0: 500 * ms, 1: 900 * ms, 15: 6500 * ms, 16: 6500 * ms} {
		g := gameWith(Classic, O)
		g.Press(SonicDrop)
		for i := range moves {
			g.wait(400 * ms)
			g.play([]Action{Left, Right}[i%2])
		}
		_, locked := g.Advance(time.Hour)
		want(t, "locked", locked, true)
		want(t, "time of the lock", g.Now(), lockAt)
	}
}

func TestABlockedMoveResetsNothing(t *testing.T) {
	g := gameWith(Classic, O)
	g.play(WallLeft, SonicDrop)
	g.wait(400 * ms)
	g.play(Left, SoftDrop, TurnRight)
	want(t, "deadline", g.Deadline(), 500*ms)
}

func TestSlidingOffALedgeDoesNotShiftGravity(t *testing.T) {
	g := gameWith(Classic, O, repeat(3, "....pp....")...)
	g.wait(900 * ms)
	g.Press(SonicDrop)
	g.wait(300 * ms)
	g.Press(WallLeft)
	want(t, "next fall", g.Deadline(), 2000*ms)
	g.wait(2800 * ms)
	want(t, "lock on the floor", g.Deadline(), 4500*ms)
}

func TestSpinningOnTheFloorEndsInALock(t *testing.T) {
	for kind := I; kind <= O; kind++ {
		for _, turn := range []Action{TurnRight, TurnLeft, TurnHalf} {
			for _, pause := range []time.Duration{10 * ms, 499 * ms, 999 * ms} {
				g := gameWith(Classic, kind, "p.p..p.p.p", "p.p.pp.p.p")
				g.Press(SonicDrop)
				for g.stats.Pieces == 0 && g.now < time.Minute {
					g.Press(turn)
					g.wait(pause)
				}
				if g.stats.Pieces == 0 {
					t.Errorf("%c, turn %d every %v: no lock in a minute", letters[kind], turn, pause)
				}
			}
		}
	}
}

func TestAKickUpwardsNeedsAReset(t *testing.T) {
	g := gameWith(Classic, I)
	g.Press(SonicDrop)
	for i := range maxResets {
		g.play([]Action{Left, Right}[i%2])
	}
	before := g.Piece()
	g.Press(TurnRight)
	want(t, "piece", g.Piece(), before)
}
