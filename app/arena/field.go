package arena

import (
	"strconv"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/figures"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	flashTime    = 800 * time.Millisecond
	knockOutTime = 3 * time.Second
)

// FieldView shows a field live: its boards, its attacks and its knock-outs.
// The zero value is ready for Observe.
type FieldView struct {
	field    *player.Field
	revision int
	seats    []seatView
	rivals   []draw.Rival // scratch space for Surround, which overwrites all of it

	feed         []draw.Span
	knockedOutAt time.Time
}

// seatView is what was last seen of one player, and when it happened.
type seatView struct {
	name     string
	seen     bool // a board has come, of a player who sends no track
	pieces   int
	figures  [4]draw.Figure // as of the last drop
	callouts callouts

	sent    int
	penalty replay.Input
	flash   draw.Span
	flashAt time.Time
}

// Observe catches up with a field, which may be another than before or nil, and
// reports whether it looks any different.
func (v *FieldView) Observe(now time.Time, field *player.Field) (changed bool) {
	if field != v.field {
		v.start(field)
		return true
	}
	if field == nil {
		return false
	}
	if field.Own != proto.Nobody {
		v.observeSeat(now, field.Own) // the revision does not change with the player's own board
	}
	if field.Revision == v.revision {
		return false
	}
	v.revision = field.Revision
	for seat := range v.seats {
		v.observeSeat(now, seat)
	}
	if len(field.KnockOuts) > len(v.feed) {
		v.knockedOutAt = now
	}
	v.writeFeed()
	return true
}

// start follows another field, with no flashes for what has already happened.
func (v *FieldView) start(field *player.Field) {
	*v = FieldView{field: field}
	if field == nil {
		return
	}
	v.revision, v.seats = field.Revision, make([]seatView, len(field.Players))
	v.rivals = make([]draw.Rival, max(len(field.Players)-1, 0))
	none := writeFigures(figures.Figures{})
	for seat, c := range field.Players {
		v.seats[seat] = seatView{name: Name(c), figures: none}
	}
	for seat := range v.seats {
		v.observeSeat(time.Time{}, seat)
	}
	v.writeFeed()
}

func (v *FieldView) observeSeat(now time.Time, seat int) {
	c, s := v.field.Players[seat], &v.seats[seat]
	if c.Game() == nil {
		s.seen = s.seen || c.Board() != engine.Board{}
		return
	}
	stats := c.Game().Stats()
	if stats.Pieces != s.pieces {
		s.pieces, s.figures = stats.Pieces, writeFigures(FiguresOf(c.Game()))
		s.callouts.note(now, c.LastDrop())
	}
	if target := v.field.Starboard(seat); stats.Sent > s.sent && target != proto.Nobody {
		s.showFlash(now, SentNote(stats.Sent-s.sent, v.targetName(target)))
		if v.field.Players[target].Game() == nil { // the target sends no track that would show it
			v.seats[target].showFlash(now, ReceivedNote(stats.Sent-s.sent))
		}
	}
	s.sent = stats.Sent
	if c.LastPenalty != s.penalty {
		s.penalty = c.LastPenalty
		s.showFlash(now, ReceivedNote(s.penalty.Penalty))
		if from := s.penalty.From; from >= 0 && from < len(v.seats) && v.field.Players[from].Game() == nil {
			v.seats[from].showFlash(now, SentNote(s.penalty.Penalty, v.targetName(seat)))
		}
	}
}

func (s *seatView) showFlash(now time.Time, note draw.Span) { s.flash, s.flashAt = note, now }

// writeFeed starts afresh, because the lobby may name the attacker after the ring has told of the loss.
func (v *FieldView) writeFeed() {
	v.feed = v.feed[:0]
	for _, seat := range v.field.KnockOuts {
		by := v.field.Players[seat].KnockedOutBy
		line := draw.Span{Text: v.seats[seat].name + " is out", Style: theme.Plain}
		if by != proto.Nobody {
			line.Text = v.seats[by].name + " knocked out " + v.seats[seat].name
		}
		switch v.field.Own {
		case proto.Nobody:
		case by:
			line = draw.Span{Text: "★ You knocked out " + v.seats[seat].name, Style: theme.Bright}
		case seat:
			line = draw.Span{Text: "You are out", Style: theme.Alarm}
			if by != proto.Nobody {
				line.Text = v.seats[by].name + " knocked you out"
			}
		}
		v.feed = append(v.feed, line)
	}
}

// Feed says who knocked out whom, oldest first.
func (v *FieldView) Feed() []draw.Span { return v.feed }

// RecentKnockOut is the last line of the feed, for a few seconds after it was added.
func (v *FieldView) RecentKnockOut(f *draw.Frame) (draw.Span, bool) {
	if !f.ShowUntil(v.knockedOutAt.Add(knockOutTime)) {
		return draw.Span{}, false
	}
	return v.feed[len(v.feed)-1], true
}

// Rival describes the board in a seat.
func (v *FieldView) Rival(f *draw.Frame, seat int) draw.Rival {
	c, s := v.field.Players[seat], &v.seats[seat]
	r := draw.Rival{Name: s.name, Game: c.Game(), Team: c.Team, Own: seat == v.field.Own, Out: c.Out && !c.Won}
	if r.Game == nil {
		r.Board, r.Unseen = c.Board(), !s.seen
	}
	switch {
	case c.Won:
		r.Note = WonNote()
	case c.Out:
		r.Note = OutNote(c.Place)
	case f.ShowUntil(s.flashAt.Add(flashTime)):
		r.Note, r.Flash = s.flash, s.flash.Style.FG
	}
	return r
}

// StillIn counts the players who are not out.
func (v *FieldView) StillIn() string {
	return strconv.Itoa(len(v.seats)-len(v.field.KnockOuts)) + " of " + strconv.Itoa(len(v.seats)) + " still in"
}

// Gallery fits the boards into an area. It has only those of the players who are
// still in if that shows more of them, or shows them larger.
func (v *FieldView) Gallery(area draw.Rect) (gallery draw.Gallery, onlyLive bool) {
	live := 0
	for _, c := range v.field.Players {
		if !c.Out {
			live++
		}
	}
	whole, rest := draw.NewGallery(area, len(v.seats)), draw.NewGallery(area, live)
	if live > 0 && (whole.Pages() > 1 || rest.Scale() > whole.Scale()) {
		return rest, true
	}
	return whole, false
}

// Seats lists the seats of a Gallery in ring order, from one on.
func (v *FieldView) Seats(first int, onlyLive bool) []int {
	seats := make([]int, 0, len(v.seats))
	for at := range v.seats {
		if seat := (first + at) % len(v.seats); !onlyLive || !v.field.Players[seat].Out {
			seats = append(seats, seat)
		}
	}
	return seats
}

// Surround gives an arena the rest of the field, as it is seen from a seat.
// Its rivals are good until the next call.
func (v *FieldView) Surround(f *draw.Frame, a *draw.Arena, seat int) {
	count := len(v.seats)
	index := func(other int) int {
		if other == proto.Nobody {
			return -1
		}
		return (other-seat+count)%count - 1
	}
	a.Rivals = v.rivals
	for at := range a.Rivals {
		a.Rivals[at] = v.Rival(f, (seat+1+at)%count)
	}
	if count == 2 {
		a.Rivals[0].Figures = v.seats[1-seat].figures[:]
	}
	a.Larboard, a.Starboard, a.Feed = index(v.field.Larboard(seat)), index(v.field.Starboard(seat)), v.feed
}

// Follow draws the board in a seat at full size, with the rest of the field around it.
func (v *FieldView) Follow(f *draw.Frame, area draw.Rect, seat int) {
	r := v.Rival(f, seat)
	a := draw.Arena{Area: area, Game: r.Game, Name: draw.Span{Text: r.Name, Style: theme.Team(r.Team)}, Note: r.Note, Over: r.Out}
	v.Surround(f, &a, seat)
	if r.Game == nil {
		draw.NewGallery(a.DrawRivals(f), 1).Draw(f, 0, func(int) draw.Rival { return r })
		return
	}
	a.Figures = v.seats[seat].figures[:]
	v.seats[seat].callouts.show(f, &a)
	a.Draw(f)
}

// writeFigures leaves out the keys, which a board that was joined late cannot tell.
func writeFigures(f figures.Figures) [4]draw.Figure {
	return [...]draw.Figure{rate("pps", f.PPS, 1), rate("apm", f.APM, 0), rate("vs", f.VS, 0), {Label: "sent", Value: strconv.Itoa(f.Sent)}}
}

func (v *FieldView) targetName(seat int) string {
	if seat == v.field.Own {
		return "you"
	}
	return v.seats[seat].name
}

// Name is how a competitor is shown.
func Name(c *player.Competitor) string { return ui.ShownName(c.Name, c.Kind == proto.Bot) }

// FiguresOf returns the figures that need no record of the keys.
func FiguresOf(game *engine.Game) figures.Figures { return new(figures.Recorder).Figures(game) }
