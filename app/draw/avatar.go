package draw

import (
	"image"
	"strings"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// Avatar is a player's face in blocks: a cat for a person, and a robot for a bot.
// Its colour is that of the team, or else follows from the name.
type Avatar struct {
	Name   string
	Team   int
	Own    bool
	Absent bool // the cat is asleep, and has no colour
	Note   Span // below the name, in a line-up
}

const faceAcross, faceDown = 9, 8

var (
	cat = []string{
		"#.......#",
		"##.....##",
		"#########",
		"##.###.##",
		"##.###.##",
		"####.####",
		".#######.",
		"..#####..",
	}
	sleepingCat = []string{
		"#.......#",
		"##.....##",
		"#########",
		"#########",
		"#..###..#",
		"####.####",
		".#######.",
		"..#####..",
	}
	robot = []string{
		"....#....",
		".#######.",
		".#######.",
		"###.#.###",
		"###.#.###",
		".#######.",
		".##...##.",
		".#######.",
	}
)

// avatarSize is the room for a face with a margin on either side, and for two lines of text.
func avatarSize(scale Scale) (width, height int) {
	width, height = scale.Size(faceAcross+2, faceDown)
	return width, height + 2
}

func (a *Avatar) nameStyle() canvas.Style {
	return (&Rival{Own: a.Own, Team: a.Team, Out: a.Absent && !a.Own}).nameStyle()
}

func (a *Avatar) fill() theme.Tile {
	switch {
	case a.Absent:
		return theme.Faded
	case a.Team > 0:
		return theme.TeamCell(a.Team)
	}
	var sum rune
	for _, r := range a.Name {
		sum += r
	}
	return engine.I + engine.Cell(sum%7)
}

// draw draws the face and the name below it from a corner on, and returns the area of the name.
func (a *Avatar) draw(f *Frame, x, y int, scale Scale) Rect {
	face := cat
	if strings.HasPrefix(a.Name, proto.BotMark) {
		face = robot
	} else if a.Absent {
		face = sleepingCat
	}
	var picture tiles
	picture.stamp(0, 0, face, a.fill())
	margin, height := scale.Size(1, faceDown)
	picture.draw(f, x+margin, y, faceAcross, faceDown, scale)
	width, _ := avatarSize(scale)
	line := At(x, y+height, width, 1)
	f.Centre(line, line.Min.Y, a.Name, a.nameStyle())
	return line
}

// LineUp draws so many avatars, as large as fits. If not all do, it draws the page with the chosen one.
func LineUp(f *Frame, area Rect, count, chosen int, avatar func(int) Avatar) {
	g := newGallery(area, count, avatarSize, image.Pt(1, 1))
	g.each(g.PageOf(chosen), func(index, x, y int) {
		a := avatar(index)
		name := a.draw(f, x, y, g.scale)
		f.Centre(name, name.Max.Y, a.Note.Text, a.Note.Style)
	})
}
