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

// face is a picture in blocks, and a small one for a terminal that has no half blocks.
type face struct {
	blocks [faceDown]string
	ascii  [faceDown / 2]string
}

var (
	cat = face{[...]string{
		"#.......#",
		"##.....##",
		"#########",
		"##.###.##",
		"##.###.##",
		"####.####",
		".#######.",
		"..#####..",
	}, [...]string{`|\___/|`, `| o o |`, `=  v  =`, `\_____/`}}
	sleepingCat = face{[...]string{
		"#.......#",
		"##.....##",
		"#########",
		"#########",
		"#..###..#",
		"####.####",
		".#######.",
		"..#####..",
	}, [...]string{`|\___/|`, `| - - |`, `=  v  =`, `\_____/`}}
	robot = face{[...]string{
		"....#....",
		".#######.",
		".#######.",
		"###.#.###",
		"###.#.###",
		".#######.",
		".##...##.",
		".#######.",
	}, [...]string{`.--T--.`, `[ O O ]`, `| === |`, `'-----'`}}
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
	shown := &cat
	if strings.HasPrefix(a.Name, proto.BotMark) {
		shown = &robot
	} else if a.Absent {
		shown = &sleepingCat
	}
	width, _ := avatarSize(scale)
	margin, height := scale.Size(1, faceDown)
	if scale == Half && f.Look.ASCII {
		for row, text := range shown.ascii {
			f.Centre(At(x, y, width, height), y+row, text, a.nameStyle())
		}
	} else {
		var picture tiles
		picture.stamp(0, 0, shown.blocks[:], a.fill())
		picture.draw(f, x+margin, y, faceAcross, faceDown, scale)
	}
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
