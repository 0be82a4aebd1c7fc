package draw

import (
	"slices"
	"strings"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// drawField draws the rest of the field. The ring runs clockwise: down the right side and up the left.
func (a *Arena) drawField(f *Frame, l layout) {
	if !l.opponent.well.Empty() {
		a.drawOpponent(f, l.opponent)
	}
	if l.right.Empty() {
		return
	}
	g, half := l.grid, (len(a.Rivals)+1)/2
	if g.across == 0 {
		others := make([]*Rival, 0, proto.MaxSeats)
		for at := range a.Rivals {
			if at != a.Starboard && at != a.Larboard {
				others = append(others, &a.Rivals[at])
			}
		}
		right, left := others[:(len(others)+1)/2], others[(len(others)+1)/2:]
		slices.Reverse(left)
		a.drawNeighbour(f, l.right, a.Starboard, starboard, right, len(right))
		attacker := a.Larboard
		if attacker == a.Starboard { // the last rival is shown once
			attacker = -1
		}
		a.drawNeighbour(f, l.left, attacker, larboard, left, len(right))
		return
	}
	width, height := g.scale.Well()
	gap := min((l.right.Dx()-g.across*width)/g.across, 2)
	top := min(l.own.well.Min.Y, l.right.Max.Y-g.down*height)
	if g.down*height <= l.own.well.Dy() {
		top = Centred(l.own.well, 0, g.down*height).Min.Y
	}
	for at, r := range a.Rivals {
		switch at {
		case a.Starboard:
			r.role = starboard
		case a.Larboard:
			r.role = larboard
		}
		place := at
		x := l.right.Min.X + gap + place%g.across*(width+gap)
		if at >= half {
			place = len(a.Rivals) - 1 - at
			x = l.left.Max.X - (1+place%g.across)*(width+gap)
		}
		a.shown(&r).Draw(f, x, top+place/g.across*height, g.scale)
	}
}

var (
	starboard = Span{"starboard", theme.Bright}
	larboard  = Span{"larboard", theme.Title}
)

// shown hides a rival's pieces while the player's own are hidden.
func (a *Arena) shown(r *Rival) *Rival {
	if a.Covered || a.Count > 0 {
		return &Rival{Name: r.Name, Team: r.Team, Out: r.Out, Note: r.Note, role: r.role}
	}
	return r
}

// drawOpponent draws the one rival of a duel as the player's own board is drawn.
func (a *Arena) drawOpponent(f *Frame, s playfield) {
	r := &a.Rivals[0]
	if r.Game == nil {
		a.shown(r).Draw(f, s.well.Min.X, s.well.Min.Y, s.scale)
		return
	}
	s.draw(f, &Arena{
		Game: r.Game, Name: Span{r.Name, r.nameStyle()}, Note: r.Note, Figures: r.Figures,
		Count: a.Count, Over: r.Out, Covered: a.Covered,
	})
}

// drawNeighbour draws one side of a field that is too large for its boards: the
// neighbour on that side, and a line for each other player. Both sides
// leave room for as many lines, so that they are level.
func (a *Arena) drawNeighbour(f *Frame, area Rect, at int, role Span, side []*Rival, lines int) {
	width, height := Half.Well()
	scale := Half
	if w, h := Full.Well(); w <= area.Dx() && h+2+(lines+1)/2 <= area.Dy() {
		scale, width, height = Full, w, h
	}
	area = Centred(area, area.Dx(), height+2+lines)
	well := At(area.Min.X+(area.Dx()-width)/2, area.Min.Y+1, width, height)
	if at >= 0 {
		f.Centre(area, area.Min.Y, role.Text, role.Style)
		a.shown(&a.Rivals[at]).Draw(f, well.Min.X, well.Min.Y, scale)
	}
	list := At(well.Min.X, well.Max.Y+1, width, area.Max.Y-well.Max.Y-1)
	if lines > list.Dy() {
		list = At(area.Min.X+1, well.Max.Y, area.Dx(), list.Dy()+1)
	}
	drawRivalList(f, list, side)
}

var gauge = []rune("▁▂▃▄▅▆▇█")

// drawRivalList gives each player a short line: the height of their stack, and their name.
// It takes as many columns as it needs.
func drawRivalList(f *Frame, area Rect, rivals []*Rival) {
	if area.Empty() || len(rivals) == 0 {
		return
	}
	columns := (len(rivals) + area.Dy() - 1) / area.Dy()
	width, rows := area.Dx()/columns, (len(rivals)+columns-1)/columns
	for at, r := range rivals {
		x, y := area.Min.X+at/rows*width, area.Min.Y+at%rows
		stack, name, style := r.stack(), r.Name, r.nameStyle()
		room := max(r.rowsLeft(&stack), 0)
		sign, signStyle := gauge[(engine.Height-room)*(len(gauge)-1)/engine.Height], canvas.Style{FG: theme.Good}
		switch {
		case r.Out:
			sign, signStyle = '✗', theme.Quiet
		case r.Unseen:
			sign, signStyle = '?', theme.Quiet
		case room <= dangerRows:
			sign, signStyle = '!', reversed(theme.Alarm)
		case room <= engine.Height/2:
			signStyle.FG = theme.Gold
		}
		if r.Flash != 0 {
			style.FG = r.Flash
		}
		if short, isBot := strings.CutPrefix(name, proto.BotMark); isBot && Width(name) > width-3 {
			name, style.Attr = short, style.Attr&^canvas.Bold // only people are bold then
		}
		f.set(x, y, sign, signStyle)
		f.Text(x+2, y, Fit(name, width-3), style)
	}
}
