package arena

import (
	"strconv"
	"strings"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

// The notes on the bottom edge of a board are the same live and in a replay.

// WonNote is for the winner.
func WonNote() draw.Span { return draw.Span{Text: "★ won", Style: theme.Success} }

// OutNote is for a player who has lost. Their place is 0 if it is not known.
func OutNote(place int) draw.Span {
	if place > 0 {
		return draw.Span{Text: "✗ " + ui.Ordinal(place), Style: theme.Quiet}
	}
	return draw.Span{Text: "✗ out", Style: theme.Quiet}
}

// SentNote is for a player who has just sent a penalty. A small board has no room for a bot's mark.
func SentNote(lines int, target string) draw.Span {
	return draw.Span{Text: strconv.Itoa(lines) + " ▸ " + strings.TrimPrefix(target, proto.BotMark), Style: theme.Bright}
}

// ReceivedNote is for a player who has just been sent a penalty.
func ReceivedNote(lines int) draw.Span {
	return draw.Span{Text: "+" + strconv.Itoa(lines), Style: theme.Alarm}
}
