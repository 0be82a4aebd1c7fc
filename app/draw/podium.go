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

func (s Standing) avatar() *Avatar { return &Avatar{Name: s.Name, Team: s.Team, Own: s.Own} }

const (
	usualNameWidth, minNameWidth = 12, 8
	minStepRows                  = 2 // of the highest step
)

var (
	standingColumns = []Column{
		{Title: "#", Width: 2, Right: true}, {Width: usualNameWidth},
		{Title: "KOs", Width: 3, Right: true}, {Title: "sent", Width: 4, Right: true}, {Title: "apm", Width: 4, Right: true},
	}
	ratingColumns = []Column{{Title: "rating", Width: 6, Right: true}, {Title: "+/-", Width: 4, Right: true}}
)

// podium is where the parts of a Podium go.
type podium struct {
	steps, table Rect // the first is empty if it does not fit
	scale        Scale
	columns      []Column
}

// arrangePodium puts the largest steps that fit above the whole table, or else beside as much of it as fits.
func arrangePodium(area Rect, standings []Standing) podium {
	p := podium{columns: slices.Clone(standingColumns)}
	if slices.ContainsFunc(standings, func(s Standing) bool { return s.RatingChange != 0 }) {
		p.columns = append(p.columns, ratingColumns...)
	}
	names := &p.columns[1].Width
	for _, s := range standings {
		*names = max(*names, Width(s.label()))
	}
	widest, rows, placed := 1, len(standings)+1, len(onSteps(standings))
	for _, column := range p.columns {
		widest += column.Width + 1
	}
	p.table = Centred(area, widest, rows)
	for p.scale = Full; p.scale >= Half; p.scale-- {
		width, face := avatarSize(p.scale)
		width, face = placed*(width+1), face-1 // it has no note
		height := face + 3 + 2*int(p.scale)
		if both := Centred(area, area.Dx(), height+1+rows); width <= area.Dx() && both.Dy() == height+1+rows {
			p.steps = Centred(At(both.Min.X, both.Min.Y, both.Dx(), height), width, height)
			p.table = At(p.table.Min.X, both.Max.Y-rows, p.table.Dx(), rows)
			break
		}
		narrowest := widest
		if p.scale == Half { // names are cut only for the smallest steps
			narrowest -= *names - minNameWidth
		}
		if width+narrowest <= area.Dx() && face+minStepRows <= area.Dy() {
			both := Centred(area, width+4+widest, area.Dy())
			p.steps = Centred(At(both.Min.X, both.Min.Y, width, both.Dy()), width, height)
			left := max(both.Max.X-widest, p.steps.Max.X)
			p.table = At(left, p.table.Min.Y, both.Max.X-left, p.table.Dy())
			break
		}
	}
	*names = max(*names-(widest-p.table.Dx()), minNameWidth)
	return p
}

// PodiumHeight is the rows of an area that a Podium uses.
func PodiumHeight(area Rect, standings []Standing) int {
	p := arrangePodium(area, standings)
	return p.steps.Union(p.table).Dy()
}

// Podium draws a table of standings, which are sorted by place, and the first three on
// their steps if there is room. The table scrolls to the player's own row.
func Podium(f *Frame, area Rect, standings []Standing) {
	p := arrangePodium(area, standings)
	if !p.steps.Empty() {
		drawSteps(f, p.steps, p.scale, onSteps(standings))
	}
	cursor := slices.IndexFunc(standings, func(s Standing) bool { return s.Chosen })
	if cursor < 0 {
		cursor = slices.IndexFunc(standings, func(s Standing) bool { return s.Own })
	}
	f.Clear(p.table) // removes any confetti
	Table{
		Columns: p.columns, Rows: len(standings),
		Cursor: cursor,
		Row:    func(at int) Row { return standings[at].row() },
	}.Draw(f, p.table)
}

func (s Standing) label() string {
	if s.Team > 0 {
		return fmt.Sprintf("[%d] %s", s.Team, s.Name)
	}
	return s.Name
}

func (s Standing) row() Row {
	number := func(n int, known bool) Span {
		if !known {
			return Span{"·", theme.Quiet}
		}
		return Span{Text: strconv.Itoa(n)}
	}
	row := Row{
		number(s.Place, s.Place > 0), {s.label(), s.avatar().nameStyle()},
		number(s.KOs, s.KOs > 0), number(s.Sent, s.Sent >= 0), number(s.APM, s.APM >= 0), number(s.Rating, s.Rating > 0),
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

// stepLabels have the colours of their steps: gold, silver and bronze.
var stepLabels = [...]Span{{"1st", theme.Piece(engine.O)}, {"2nd", theme.Quiet}, {"3rd", theme.Piece(engine.L.Shaded())}}

// drawSteps puts the first in the middle, the second on the left and the third on the right.
func drawSteps(f *Frame, area Rect, scale Scale, first []Standing) {
	width, above := avatarSize(scale)
	blank := strings.Repeat(" ", width)
	above-- // the face and the name, with no note
	for at, s := range first {
		rank := min(s.Place, len(stepLabels)) - 1
		height := max(area.Dy()-above-rank, 1)
		step := At(area.Min.X+min([...]int{1, 0, 2}[at], len(first)-1)*(width+1), area.Max.Y-height, width, height)
		style := reversed(stepLabels[rank].Style)
		for y := step.Min.Y; y < step.Max.Y; y++ {
			f.Text(step.Min.X, y, blank, style)
		}
		style.Attr |= canvas.Bold
		if height >= 3 { // the label is a plate, which would cut a lower step in two
			style = theme.Strong
		}
		f.Label(step, step.Min.Y+height/2, stepLabels[rank].Text, style)
		s.avatar().draw(f, step.Min.X, step.Min.Y-above, scale)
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
