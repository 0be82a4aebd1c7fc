package ui

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// Clock writes a time in whole seconds.
func Clock(d time.Duration) string {
	return fmt.Sprintf("%d:%02d", d/time.Minute, d%time.Minute/time.Second)
}

// Stopwatch writes a time to the millisecond.
func Stopwatch(d time.Duration) string {
	return fmt.Sprintf("%s.%03d", Clock(d), d%time.Second/time.Millisecond)
}

// Pace writes pieces a second.
func Pace(pieces int, in time.Duration) string {
	return strconv.FormatFloat(float64(pieces)/max(in, time.Second).Seconds(), 'f', 2, 64)
}

// Headline writes the figure that a game of its mode is judged by.
func Headline(r engine.Result) string {
	switch {
	case !r.Mode.Valid(): // listed by a later release
	case r.Mode.Info().Headline == engine.FigureTime && r.Finished:
		return Stopwatch(r.Length)
	case r.Mode.Rules().Cheese:
		return strconv.Itoa(r.Stats.Dug) + " dug"
	case r.Mode.Info().Headline == engine.FigureScore:
		return strconv.Itoa(r.Stats.Score)
	}
	return Count(r.Stats.Lines, "line")
}

// Count writes a number with its noun, such as "2 lines".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Ordinal writes a place, such as "2nd".
func Ordinal(n int) string {
	suffix := "th"
	if last := n % 10; last >= 1 && last <= 3 && n%100/10 != 1 {
		suffix = [...]string{1: "st", "nd", "rd"}[last]
	}
	return strconv.Itoa(n) + suffix
}

// PlaceOf writes a place among so many players, such as "2nd of 4".
func PlaceOf(place, players int) string { return Ordinal(place) + " of " + strconv.Itoa(players) }

// Date writes when a game was played.
func Date(t time.Time) string { return t.Local().Format("2 Jan 15:04") }

// Sentence cleans a text, and gives it a capital and a full stop.
func Sentence(text string) string {
	text = proto.Clean(strings.ReplaceAll(text, "\n", " "))
	if text == "" {
		return ""
	}
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(text[size:], ".") + "."
}
