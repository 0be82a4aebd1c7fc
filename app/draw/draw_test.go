package draw_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
)

func newFrame(width, height int) *draw.Frame {
	f := &draw.Frame{Canvas: new(canvas.Canvas), Look: theme.For(profile.Neon, colorprofile.ASCII, theme.Dark), Cache: new(draw.Cache)}
	f.Canvas.Reset(width, height)
	return f
}

func text(f *draw.Frame) string { return ansi.Strip(f.Canvas.String(f.Look.Palette)) }

func see(t *testing.T, f *draw.Frame, wants ...string) {
	t.Helper()
	for _, want := range wants {
		if !strings.Contains(text(f), want) {
			t.Fatalf("no %q in\n%s", want, text(f))
		}
	}
}

func gameAfter(drops int) *engine.Game {
	game := engine.New(engine.Setup{Mode: engine.Modern2, PieceSeed: 1})
	for range drops {
		game.Press(engine.HardDrop)
	}
	return &game
}

// newArena names its rivals p01, p02 and so on.
func newArena(players int) *draw.Arena {
	a := &draw.Arena{Game: gameAfter(3), Larboard: players - 2}
	for seat := 1; seat < players; seat++ {
		a.Rivals = append(a.Rivals, draw.Rival{Name: fmt.Sprintf("p%02d", seat), Game: gameAfter(3)})
	}
	return a
}

func TestEveryRivalShowsOnce(t *testing.T) {
	for _, window := range [][2]int{{80, 24}, {100, 30}, {120, 40}, {160, 50}, {250, 70}} {
		for players := 2; players <= 32; players++ {
			f, a := newFrame(window[0], window[1]), newArena(players)
			a.Draw(f)
			screen := text(f)
			for _, rival := range a.Rivals {
				if strings.Count(screen, rival.Name) != 1 {
					t.Fatalf("%s of %d players does not show once in\n%s", rival.Name, players, screen)
				}
			}
			if strings.Count(screen, "╭") != strings.Count(screen, "╯") || strings.Count(screen, "╮") != strings.Count(screen, "╰") {
				t.Fatalf("frames overlap in\n%s", screen)
			}
		}
	}
}

func TestTheLastRivalOfARingShowsOnce(t *testing.T) {
	f, a := newFrame(80, 24), newArena(4)
	a.Rivals[1].Out, a.Rivals[2].Out, a.Larboard = true, true, a.Starboard
	if a.Draw(f); strings.Count(text(f), "p01") != 1 {
		t.Errorf("p01 does not show once in\n%s", text(f))
	}
}

func TestADuelsBoardsAreEquallyLarge(t *testing.T) {
	for _, window := range []struct {
		width, height int
		scale         draw.Scale
	}{{80, 24, draw.Full}, {160, 50, draw.Double}} {
		f := newFrame(window.width, window.height)
		newArena(2).Draw(f)
		width, _ := window.scale.Well()
		if floor := "╰" + strings.Repeat("─", width-2) + "╯"; strings.Count(text(f), floor) != 2 {
			t.Errorf("want two boards %d wide in\n%s", width, text(f))
		}
	}
}

func TestARivalShowsItsQueueMeterAndDanger(t *testing.T) {
	game := gameAfter(0)
	f := newFrame(22, 22)
	(&draw.Rival{Name: "rex", Game: game}).Draw(f, 0, 0, draw.Full)
	var queue []byte
	for _, kind := range game.Next() {
		queue = append(queue, " ISZJLTO"[kind])
	}
	see(t, f, string(queue))
	if screen := text(f); strings.Count(screen, "██") != 4 || strings.Contains(screen, "!") {
		t.Errorf("want one falling piece and no danger in\n%s", screen)
	}

	game.Receive(17)
	(&draw.Rival{Name: "rex", Game: game}).Draw(f, 0, 0, draw.Full)
	if screen := text(f); strings.Count(screen, "\n█") != 17 || !strings.Contains(screen, "!") {
		t.Errorf("want a meter of 17 rows and danger in\n%s", screen)
	}
}

func TestASuggestionIsASecondGhost(t *testing.T) {
	f, game := newFrame(80, 24), gameAfter(0)
	other := *game
	other.Press(engine.WallLeft)
	(&draw.Arena{Game: game, Suggestion: other.Ghost()}).Draw(f)
	if screen := text(f); strings.Count(screen, "<>") != 4 || !strings.Contains(screen, "░░") {
		t.Errorf("want both ghosts in\n%s", screen)
	}
}

func TestAChartJoinsItsPoints(t *testing.T) {
	f := newFrame(12, 4)
	draw.Chart{
		Lines: []draw.Line{{Points: []draw.Point{{X: 0, Y: 10}, {X: 2, Y: 10}, {X: 3, Y: 30}, {X: 5, Y: 30}, {X: 6, Y: 20}, {X: 7, Y: 20}}}},
		Marks: []draw.Mark{{Point: draw.Point{X: 4, Y: 30}, Span: draw.Span{Text: "●"}}},
		From:  "a", To: "b",
	}.Draw(f, f.Window())
	see(t, f, "30 │   ╭●─╮\n   │   │  ╰─\n10 │───╯\n    a      b")
}

func TestAPodiumKeepsTheOwnRowInView(t *testing.T) {
	standings := make([]draw.Standing, 32)
	for at := range standings {
		standings[at] = draw.Standing{Name: fmt.Sprintf("p%02d", at+1), Place: at + 1, Own: at == 24, Rating: 1500, RatingChange: 10 - at}
	}
	f := newFrame(80, 14)
	draw.Podium(f, f.Window(), standings)
	see(t, f, "p01", "p02", "p03", "1st", "▸ 25 p25", "1500  -14")
}

func TestAPodiumKeepsItsStepsAndItsLastColumnWhereverItFits(t *testing.T) {
	for _, area := range [][2]int{{76, 7}, {78, 11}, {78, 15}, {140, 21}, {158, 36}} {
		for _, players := range []int{2, 3, 6, 32} {
			standings := make([]draw.Standing, players)
			for at := range standings {
				standings[at] = draw.Standing{Name: "a_rather_long_name", Place: at + 1, Rating: 1500, RatingChange: 123}
			}
			f := newFrame(area[0], area[1])
			draw.Podium(f, f.Window(), standings)
			see(t, f, "1st", "2nd", "█", "1500 +123")
		}
	}
}

func TestALineUpShowsThePageOfTheChosenPlayer(t *testing.T) {
	f := newFrame(76, 6)
	draw.LineUp(f, f.Window(), 32, 20, func(at int) draw.Avatar {
		return draw.Avatar{Name: fmt.Sprintf("p%02d", at), Note: draw.Span{Text: "ready"}}
	})
	see(t, f, "p18", "p20", "p23", "ready")
}

func TestASmallFaceInASCIIIsStillAFace(t *testing.T) {
	f := newFrame(76, 6)
	f.Look = theme.For(profile.ASCII, colorprofile.ASCII, theme.Dark)
	draw.LineUp(f, f.Window(), 1, 0, func(int) draw.Avatar { return draw.Avatar{Name: "mia"} })
	see(t, f, "| o o |", "mia")
}

func TestAHintAndTheFallingPieceNeverCoverEachOther(t *testing.T) {
	game := gameAfter(0)
	game.Press(engine.TurnRight)
	for game.Press(engine.SoftDrop); game.Piece().Bottom() < 14; game.Press(engine.SoftDrop) {
		f := newFrame(80, 24)
		(&draw.Arena{Game: game, Hint: []draw.Span{{Text: "the first line"}, {Text: "the second line"}, {Text: "the third line"}}}).Draw(f)
		see(t, f, "the first line", "the second line", "the third line")
		if game.Piece().Bottom() > 2 && strings.Count(text(f), "██") != 4+4*engine.Previews {
			t.Fatalf("a part of the piece is hidden in\n%s", text(f))
		}
	}
}

func TestATeamSharesOneStep(t *testing.T) {
	f := newFrame(80, 14)
	draw.Podium(f, f.Window(), []draw.Standing{
		{Name: "ann", Place: 1, Team: 2}, {Name: "bob", Place: 1, Team: 2}, {Name: "cy", Place: 1, Team: 2}, {Name: "dee", Place: 2, Team: 1},
	})
	see(t, f, "team 1", "team 2", "1st", "2nd", "[2] cy")
}

func TestConfettiFallsBehindThePictureAndEnds(t *testing.T) {
	f, start := newFrame(80, 24), time.Unix(1, 0)
	f.Now = start.Add(time.Second)
	draw.Celebrate(f, f.Window(), start)
	see(t, f, "★")

	f = newFrame(80, 24)
	f.Now = start.Add(time.Second)
	for y := range 24 {
		f.Text(0, y, strings.Repeat("x", 80), canvas.Style{})
	}
	before := text(f)
	if draw.Celebrate(f, f.Window(), start); text(f) != before {
		t.Errorf("confetti has covered the picture:\n%s", text(f))
	}

	f = newFrame(80, 24)
	f.Now = start.Add(time.Minute)
	draw.Celebrate(f, f.Window(), start)
	if strings.TrimSpace(text(f)) != "" || !f.Next.IsZero() {
		t.Errorf("the next frame is at %v, after\n%s", f.Next, text(f))
	}
}

func TestNothingDrawsOutOfBoundsInATinyWindow(t *testing.T) {
	for width := 1; width < 90; width += 3 {
		for height := 1; height < 26; height += 2 {
			for _, players := range []int{1, 2, 32} {
				f := newFrame(width, height)
				newArena(players).Draw(f)
				draw.Podium(f, f.Body(), make([]draw.Standing, players))
				draw.Chart{Lines: []draw.Line{{Points: make([]draw.Point, players-1)}}}.Draw(f, f.Body())
				if rows := strings.Count(text(f), "\n") + 1; rows != height {
					t.Fatalf("%d rows in a window of %d×%d", rows, width, height)
				}
			}
		}
	}
}
