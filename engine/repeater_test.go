package engine

import (
	"fmt"
	"testing"
	"time"
)

// repeatsUntil drives a repeater by its deadlines and lists what it presses, as "action@ms".
// An action that is not marked as a repeat gets no name.
func repeatsUntil(r *Repeater, g *Game, until time.Duration) (presses string) {
	names := map[Action]string{Left: "left", Right: "right", WallLeft: "wall-left", SoftDrop: "soft", SonicDrop: "sonic"}
	for {
		for a, due := r.Due(g.Now(), g); due; a, due = r.Due(g.Now(), g) {
			g.Press(a)
			presses += fmt.Sprintf("%s@%d ", names[a^Repeated], g.Now().Milliseconds())
		}
		next, timed := r.Deadline()
		if !timed || next > until {
			g.wait(until - g.Now())
			return presses
		}
		g.wait(next - g.Now())
	}
}

func TestAHeldKeyRepeatsAfterTheDelayUntilTheWall(t *testing.T) {
	g, r := gameWith(Classic, O), &Repeater{Handling: DefaultHandling}
	r.Hold(0, Left)
	r.Hold(100*ms, Left) // the terminal's own repeat
	want(t, "repeats", repeatsUntil(r, g, 900*ms), "left@167 left@200 left@233 left@266 ")
	g.Press(HardDrop)
	want(t, "the next piece", repeatsUntil(r, g, 930*ms), "left@926 ")
}

func TestTheNewestDirectionWins(t *testing.T) {
	g, r := gameWith(Classic, O), &Repeater{Handling: DefaultHandling}
	r.Hold(0, Left)
	r.Hold(0, Right)
	want(t, "both down", repeatsUntil(r, g, 200*ms), "right@167 right@200 ")
	r.Release(200*ms, Right)
	want(t, "the newer released", repeatsUntil(r, g, 400*ms), "left@367 left@400 ")
	r.Hold(400*ms, Right)
	r.Release(400*ms, Left)
	want(t, "the older released", repeatsUntil(r, g, 570*ms), "right@567 ")
	r.Release(570*ms, Right)
	want(t, "both released", repeatsUntil(r, g, 900*ms), "")
}

func TestSoftDropRepeatsWithNoDelay(t *testing.T) {
	g, r := gameWith(Classic, O), &Repeater{Handling: DefaultHandling}
	r.Hold(0, SoftDrop)
	want(t, "held", repeatsUntil(r, g, 70*ms), "soft@33 soft@66 ")
	r.Release(70*ms, SoftDrop)
	want(t, "released", repeatsUntil(r, g, 500*ms), "")
}

func TestInstantRepeatsNeedNoTimer(t *testing.T) {
	g, r := gameWith(Classic, O), &Repeater{Handling: Handling{Delay: 100 * ms}}
	r.Hold(0, Left)
	r.Hold(0, SoftDrop)
	want(t, "repeats", repeatsUntil(r, g, 200*ms), "sonic@0 wall-left@100 ")
	_, timed := r.Deadline()
	want(t, "timed", timed, false)
	g.Press(HardDrop)
	want(t, "the next piece", repeatsUntil(r, g, 300*ms), "wall-left@200 sonic@200 ")
	g.Press(HardDrop)
	r.ReleaseAll()
	want(t, "all released", repeatsUntil(r, g, 900*ms), "")
}

func TestNothingRepeatsInAnEndedGame(t *testing.T) {
	g, r := gameWith(Classic, O), &Repeater{}
	g.state = ToppedOut
	r.Hold(0, Left)
	_, due := r.Due(time.Second, g)
	want(t, "due", due, false)
}

func TestDASCutPausesTheRepeatAfterATurnOrASpawn(t *testing.T) {
	for _, key := range []Action{TurnRight, HardDrop, Hold} {
		g, r := gameWith(Classic, T), &Repeater{Handling: Handling{Delay: 100 * ms, Repeat: 10 * ms, DASCut: 50 * ms}}
		r.Hold(0, Left)
		want(t, "before", repeatsUntil(r, g, 105*ms), "left@100 ")
		g.Press(key)
		want(t, "after", repeatsUntil(r, g, 170*ms), "left@155 left@165 ")
	}

	g, r := gameWith(Classic, T), &Repeater{Handling: Handling{Delay: 100 * ms, DASCut: 50 * ms}}
	r.Hold(0, Left)
	want(t, "instant", repeatsUntil(r, g, 200*ms), "wall-left@100 ")
	g.Press(HardDrop)
	want(t, "instant, after a spawn", repeatsUntil(r, g, 300*ms), "wall-left@250 ")
}

func TestAChargedDirectionRepeatsAtOnceInANewGame(t *testing.T) {
	old, r := gameWith(Classic, T), &Repeater{Handling: Handling{Delay: 100 * ms, Repeat: 10 * ms, DASCut: 50 * ms}}
	old.Press(HardDrop)
	r.Hold(time.Minute, Right)
	r.Due(time.Minute, old)
	r.Charge(0)
	want(t, "repeats", repeatsUntil(r, gameWith(Classic, T), 15*ms), "right@0 right@10 ")
}
