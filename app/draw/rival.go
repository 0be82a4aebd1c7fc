package draw

import (
	"strconv"
	"unicode"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// Rival is one board of a field.
type Rival struct {
	Name    string
	Game    *engine.Game // nil if only the locked cells are known
	Board   engine.Board // those cells
	Figures []Figure     // shown only in a duel
	Team    int          // 0 for none
	Own     bool         // it is the player's own
	Out     bool
	Unseen  bool       // nothing is known of its cells
	Flash   canvas.Ink // of the frame, while something happens to this player
	Note    Span       // on the frame's bottom edge

	role Span // as the arena's larboard or starboard
}

func (r *Rival) stack() tiles {
	if r.Game != nil {
		return tiles(r.Game.ShadedBoard())
	}
	return tiles(r.Board)
}

func (r *Rival) playing() bool { return r.Game != nil && r.Game.State() == engine.Playing && !r.Out }

// rowsLeft is the empty rows once the waiting lines have landed.
func (r *Rival) rowsLeft(stack *tiles) int {
	if r.playing() {
		return stack.headroom() - r.Game.Incoming()
	}
	return stack.headroom()
}

func (r *Rival) nameStyle() canvas.Style {
	switch {
	case r.Out:
		return theme.Quiet
	case r.Own:
		return theme.Bright
	}
	return theme.Team(r.Team)
}

func (r *Rival) border(inDanger bool) canvas.Style {
	switch {
	case r.Flash != 0:
		return canvas.Style{FG: r.Flash, Attr: canvas.Bold}
	case r.Out:
		return canvas.Style{FG: theme.Grid}
	case inDanger:
		return theme.Alarm
	case r.role.Text != "":
		return canvas.Style{FG: r.role.Style.FG}
	case r.Team > 0:
		return canvas.Style{FG: theme.Team(r.Team).FG}
	}
	return theme.Border
}

// Draw draws a board in its frame, which takes [Scale.Well] of room.
func (r *Rival) Draw(f *Frame, x, y int, scale Scale) {
	width, height := scale.Well()
	area, picture := At(x, y, width, height), r.stack()
	inDanger := !r.Out && r.rowsLeft(&picture) <= dangerRows
	if r.Out {
		picture.grey(theme.Faded)
	}
	if r.playing() {
		picture.put(r.Game.Piece().Cells(), r.Game.Piece().Kind)
	}
	inside := f.Box(area, r.border(inDanger), "", theme.Plain)
	picture.draw(f, inside.Min.X, inside.Min.Y, engine.Width, engine.Height, scale)
	drawEdgeLabel(f, area, y, Span{r.Name, r.nameStyle()})
	if r.Team > 0 {
		f.Text(x, y, strconv.Itoa(r.Team), reversed(theme.Team(r.Team)))
	}
	if r.Unseen {
		f.Centre(inside, y+height/2, "?", theme.Quiet)
	}
	if inDanger {
		f.set(inside.Max.X, y, '!', reversed(theme.Alarm))
	}
	if r.playing() {
		drawMeter(f, inside, scale, r.Game)
	}
	switch {
	case r.Note.Text != "":
		drawEdgeLabel(f, area, inside.Max.Y, r.Note)
	case r.role.Text != "" && (scale == Half || !r.playing()):
		drawEdgeLabel(f, area, inside.Max.Y, r.role)
	case r.role.Text != "":
		f.Text(x+2, inside.Max.Y, r.role.Text, r.role.Style)
		drawQueue(f, area.Max.X-queueWidth-2, inside.Max.Y, r.Game)
	case r.playing():
		drawQueue(f, x+(width-queueWidth)/2, inside.Max.Y, r.Game)
	}
}

// drawEdgeLabel is a Label that drops the spaces around its text if that does not fit.
func drawEdgeLabel(f *Frame, area Rect, y int, label Span) {
	if Width(label.Text) > area.Dx()-4 {
		f.Centre(area.Inset(1), y, label.Text, label.Style)
	} else {
		f.Label(area, y, label.Text, label.Style)
	}
}

const queueWidth = 2 + engine.Previews

// drawQueue names the held piece and the coming ones by their letters.
func drawQueue(f *Frame, x, y int, game *engine.Game) {
	letter := func(x int, kind engine.Cell) {
		f.set(x, y, unicode.ToUpper(rune(proto.Letters[kind])), theme.Piece(kind))
	}
	if game.Held() != engine.Empty {
		letter(x, game.Held())
	}
	for at, kind := range game.Next() {
		letter(x+2+at, kind)
	}
}

func reversed(style canvas.Style) canvas.Style {
	style.Attr |= canvas.Reverse
	return style
}
