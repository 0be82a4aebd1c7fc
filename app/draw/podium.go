package draw

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
)

// Standing is one player's result in a game.
type Standing struct {
	Name         string
	Place        int // 0 if it is not known
	Team         int
	Own          bool
	Chosen       bool // the cursor is on this row, and not on the player's own
	KOs          int
	Sent, APM    int // negative if they are not known
	Rating       int // 0 for none
	RatingChange int
}

func (s Standing) style() canvas.Style { return (&Rival{Own: s.Own, Team: s.Team}).nameStyle() }

const (
	stepWidth  = 18
	stepsRows  = 7 // the highest step, the name above it and a gap below
	tableWidth = 54
	fewestRows = 5 // the steps are drawn only if the table keeps so many rows
)

// PodiumHeight is the rows that a podium of so many players can use.
func PodiumHeight(players int) int { return stepsRows + 1 + players }

// Podium draws a table of standings, which are sorted by place, and above it the first
// three on their steps if there is room. The table scrolls to the player's own row.
func Podium(f *Frame, area Rect, standings []Standing) {
	if area.Dy() >= stepsRows+min(len(standings)+1, fewestRows) {
		drawSteps(f, At(area.Min.X, area.Min.Y, area.Dx(), stepsRows-1), standings)
		area.Min.Y += stepsRows
	}
	width, columns := tableWidth-12, []Column{
		{Title: "#", Width: 2, Right: true}, {Width: 20},
		{Title: "KOs", Width: 4, Right: true}, {Title: "sent", Width: 5, Right: true}, {Title: "apm", Width: 5, Right: true},
	}
	if slices.ContainsFunc(standings, func(s Standing) bool { return s.RatingChange != 0 }) {
		width, columns = tableWidth, append(columns, Column{Title: "rating", Width: 6, Right: true}, Column{Title: "+/-", Width: 4, Right: true})
	}
	if spare := area.Dx() - width; spare < 0 {
		columns[1].Width = max(columns[1].Width+spare, 8)
	}
	cursor := slices.IndexFunc(standings, func(s Standing) bool { return s.Chosen })
	if cursor < 0 {
		cursor = slices.IndexFunc(standings, func(s Standing) bool { return s.Own })
	}
	area = Centred(area, width, area.Dy())
	f.Clear(area) // removes any confetti
	Table{
		Columns: columns, Rows: len(standings),
		Cursor: cursor,
		Row:    func(at int) Row { return standings[at].row() },
	}.Draw(f, area)
}

func (s Standing) row() Row {
	number := func(n int, known bool) Span {
		if !known {
			return Span{"·", theme.Quiet}
		}
		return Span{Text: strconv.Itoa(n)}
	}
	row := Row{
		number(s.Place, s.Place > 0), {s.Name, s.style()},
		number(s.KOs, s.KOs > 0), number(s.Sent, s.Sent >= 0), number(s.APM, s.APM >= 0), number(s.Rating, s.Rating > 0),
	}
	if s.Team > 0 {
		row[1].Text = fmt.Sprintf("[%d] %s", s.Team, s.Name)
	}
	if s.RatingChange != 0 {
		row[6] = Span{fmt.Sprintf("%+d", s.RatingChange), theme.Success}
	}
	if s.RatingChange < 0 {
		row[6].Style = theme.Alarm
	}
	return row
}

// onSteps returns the first three who have a place. A team shares one step.
func onSteps(standings []Standing) (first []Standing) {
	for _, s := range standings {
		if s.Team > 0 {
			s = Standing{Name: "team " + strconv.Itoa(s.Team), Place: s.Place, Team: s.Team}
		}
		if s.Place > 0 && len(first) < 3 && !slices.Contains(first, s) {
			first = append(first, s)
		}
	}
	return first
}

// drawSteps puts the first in the middle, the second on the left and the third on the right.
func drawSteps(f *Frame, area Rect, standings []Standing) {
	standings = onSteps(standings)
	placed := len(standings)
	width := min(stepWidth, area.Dx()/3)
	left := area.Min.X + (area.Dx()-placed*width)/2
	for at, s := range standings {
		rank := min(s.Place, 3) - 1
		height := area.Dy() - 1 - rank
		block := At(left+min([...]int{1, 0, 2}[at], placed-1)*width, area.Max.Y-height, width-1, height)
		style := reversed(theme.Piece([...]engine.Cell{engine.O, engine.I, engine.L}[rank]))
		for y := block.Min.Y; y < block.Max.Y; y++ {
			f.Text(block.Min.X, y, strings.Repeat(" ", block.Dx()), style)
		}
		style.Attr |= canvas.Bold
		f.Centre(block, block.Min.Y+1, [...]string{"★ 1st ★", "2nd", "3rd"}[rank], style)
		f.Centre(block, block.Min.Y-1, s.Name, s.style())
	}
}

const (
	confettiTime = 3 * time.Second
	confettiStep = 100 * time.Millisecond
)

// Celebrate lets confetti fall through an area for a few seconds from a moment on.
// It passes behind what is drawn there already.
func Celebrate(f *Frame, area Rect, since time.Time) {
	const steps = int(confettiTime / confettiStep)
	step := int(f.Now.Sub(since) / confettiStep)
	if area.Empty() || step >= steps || !f.ShowUntil(since.Add(time.Duration(step+1)*confettiStep)) {
		return
	}
	random := rand.New(rand.NewPCG(1, 1)) // the same pieces in every frame
	for x := area.Min.X; x < area.Max.X; x++ {
		// A piece starts up to one screen above the top, and is past the bottom at the end.
		y := area.Min.Y - random.IntN(area.Dy()) + step*(2*area.Dy()+random.IntN(area.Dy()))/steps
		sign, kind := []rune("▀▄■·★")[random.IntN(5)], engine.I+engine.Cell(random.IntN(7))
		if y >= area.Min.Y && y < area.Max.Y && f.Canvas.Blank(x, y) {
			f.set(x, y, sign, theme.Piece(kind))
		}
	}
}
