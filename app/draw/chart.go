package draw

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/theme"
)

// Chart is a line chart. Its axes run from the least to the greatest of its points.
type Chart struct {
	Lines    []Line
	Marks    []Mark
	Format   func(y float64) string // labels the top and the bottom; nil for whole numbers
	From, To string                 // label the ends of the x axis, which then takes a row
}

// Point is a point of a Chart.
type Point struct{ X, Y float64 }

// Line joins points, which are in the order of their X.
type Line struct {
	Points []Point
	Style  canvas.Style
}

// Mark is a short text, such as "●", at a point of a Chart.
type Mark struct {
	Point
	Span
}

// Draw draws a chart, if it has a point and the area has room.
func (c Chart) Draw(f *Frame, area Rect) {
	low, high := Point{math.Inf(1), math.Inf(1)}, Point{math.Inf(-1), math.Inf(-1)}
	for _, line := range c.Lines {
		for _, p := range line.Points {
			low, high = Point{min(low.X, p.X), min(low.Y, p.Y)}, Point{max(high.X, p.X), max(high.Y, p.Y)}
		}
	}
	if c.Format == nil {
		c.Format = func(y float64) string { return strconv.FormatFloat(y, 'f', 0, 64) }
	}
	top, bottom := c.Format(high.Y), c.Format(low.Y)
	p := plot{area: area, low: low, high: high}
	p.area.Min.X += max(Width(top), Width(bottom)) + 2
	if c.From != "" || c.To != "" {
		p.area.Max.Y--
	}
	if low.X > high.X || p.area.Dx() < 2 || p.area.Dy() < 2 {
		return
	}

	axis := p.area.Min.X - 1
	for y := p.area.Min.Y; y < p.area.Max.Y; y++ {
		f.set(axis, y, '│', theme.Border)
	}
	f.Right(axis-1, p.row(high.Y), top, theme.Quiet)
	f.Right(axis-1, p.row(low.Y), bottom, theme.Quiet)
	f.Text(p.area.Min.X, p.area.Max.Y, c.From, theme.Quiet)
	f.Right(p.area.Max.X, p.area.Max.Y, c.To, theme.Quiet)
	for _, line := range c.Lines {
		p.drawLine(f, line)
	}
	for _, mark := range c.Marks {
		f.Text(p.column(mark.X), p.row(mark.Y), mark.Text, mark.Style)
	}
}

// plot maps points to the cells of an area.
type plot struct {
	area      Rect
	low, high Point
}

func (p plot) column(x float64) int {
	return p.area.Min.X + step(x, p.low.X, p.high.X, p.area.Dx())
}

func (p plot) row(y float64) int {
	return p.area.Max.Y - 1 - step(y, p.low.Y, p.high.Y, p.area.Dy())
}

// step is the nearest of so many steps from low to high, or the middle one if those are equal.
func step(value, low, high float64, steps int) int {
	if low == high {
		return steps / 2
	}
	return min(max(int(math.Round((value-low)/(high-low)*float64(steps-1))), 0), steps-1)
}

func (p plot) drawLine(f *Frame, line Line) {
	if len(line.Points) == 0 {
		return
	}
	start := line.Points[0]
	first, last := p.column(start.X), p.column(line.Points[len(line.Points)-1].X)
	from := p.row(start.Y)
	if first == last {
		f.set(first, from, '●', line.Style)
		return
	}
	for x := first; x <= last; x++ {
		to := p.row(line.at(p.low.X + (p.high.X-p.low.X)*float64(x-p.area.Min.X)/float64(p.area.Dx()-1)))
		for y := min(from, to) + 1; y < max(from, to); y++ {
			f.set(x, y, '│', line.Style)
		}
		leave, arrive := '─', '─'
		if to < from {
			leave, arrive = '╯', '╭'
		} else if to > from {
			leave, arrive = '╮', '╰'
		}
		f.set(x, from, leave, line.Style)
		f.set(x, to, arrive, line.Style)
		from = to
	}
}

// at is the height of the line at x.
func (l Line) at(x float64) float64 {
	next, _ := slices.BinarySearchFunc(l.Points, x, func(p Point, x float64) int { return cmp.Compare(p.X, x) })
	if next == 0 || next == len(l.Points) {
		return l.Points[min(next, len(l.Points)-1)].Y
	}
	a, b := l.Points[next-1], l.Points[next]
	return a.Y + (b.Y-a.Y)*(x-a.X)/(b.X-a.X)
}
