package game

import (
	"fmt"
	"slices"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// ringView is the ring and who is out of it, as far as this player knows from
// its own links and from the lobby.
type ringView struct {
	ring  *ring.Ring // nil in a game alone
	lobby *client.View
	out   []proto.Name

	// The last of each side that was linked stays in view until it is replaced.
	larboard, starboard ring.Neighbour
}

// followNeighbours reports whether either of their boards has changed.
func (v *ringView) followNeighbours() bool {
	if v.ring == nil {
		return false
	}
	larboard := follow(&v.larboard, v.ring.Larboard())
	return follow(&v.starboard, v.ring.Starboard()) || larboard
}

func follow(shown, now *ring.Neighbour) (changed bool) {
	shown.Linked = now.Linked
	if now.Linked || shown.Name == "" {
		changed, *shown = shown.Board != now.Board, *now
	}
	return changed
}

// markOut notes who is out, and names the latest.
func (v *ringView) markOut() (latest string, found bool) {
	if v.ring == nil {
		return "", false
	}
	mark := func(name proto.Name) {
		if name != v.lobby.Name && !slices.Contains(v.out, name) {
			v.out, latest, found = append(v.out, name), ui.PlayerName(v.lobby, name), true
		}
	}
	for name, out := range v.ring.Players() {
		if out {
			mark(name)
		}
	}
	for _, seat := range v.lobby.Room.Seats {
		if seat.Place > 1 {
			mark(seat.Name)
		}
	}
	return latest, found
}

func (v *ringView) neighbours(match *player.Match) (larboard, starboard draw.Rival) {
	rival := func(side *ring.Neighbour) draw.Rival {
		r := draw.Rival{Name: ui.PlayerName(v.lobby, side.Name), Board: player.BoardOf(side.Board), Out: slices.Contains(v.out, side.Name)}
		if !side.Linked && !match.Over() {
			r.Note = draw.Span{Text: "replacing…", Style: theme.Bright}
			if match.Countdown() > 0 {
				r.Note.Text = "calling…"
			}
		}
		return r
	}
	return rival(&v.larboard), rival(&v.starboard)
}

// draw names the players in the order of attack, or counts them if they do not fit.
func (v *ringView) draw(f *draw.Frame, line draw.Rect) {
	if v.ring == nil {
		return
	}
	const arrow = " ▸ "
	spans := make([]draw.Span, 0, 8)
	players, width := 0, -draw.Width(arrow)
	for name := range v.ring.Players() {
		players++
		if width > line.Dx() {
			continue
		}
		span := draw.Span{Text: "YOU", Style: theme.Bright}
		if players > 1 {
			span = draw.Span{Text: ui.PlayerName(v.lobby, name)}
		}
		if slices.Contains(v.out, name) {
			span = draw.Span{Text: "✗ " + span.Text, Style: theme.Quiet}
		}
		spans = append(spans, span)
		width += draw.Width(span.Text) + draw.Width(arrow)
	}
	if width > line.Dx() {
		f.Centre(line, line.Min.Y, fmt.Sprintf("%d of %d still in", players-len(v.out), players), theme.Plain)
		return
	}
	x := line.Min.X + (line.Dx()-width)/2
	for at, span := range spans {
		if at > 0 {
			x = f.Text(x, line.Min.Y, arrow, theme.Quiet)
		}
		x = f.Text(x, line.Min.Y, span.Text, span.Style)
	}
}
