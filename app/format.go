package app

import (
	"fmt"
	"strconv"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// clock writes a time in whole seconds.
func clock(d time.Duration) string {
	return fmt.Sprintf("%d:%02d", d/time.Minute, d%time.Minute/time.Second)
}

// stopwatch writes a time to the millisecond.
func stopwatch(d time.Duration) string {
	return fmt.Sprintf("%s.%03d", clock(d), d%time.Second/time.Millisecond)
}

func pace(pieces int, in time.Duration) string {
	return strconv.FormatFloat(float64(pieces)/max(in, time.Second).Seconds(), 'f', 2, 64)
}

// score is the figure that a game is judged by.
func score(s replay.Summary) string {
	if s.Mode == engine.Sprint && s.Finished {
		return stopwatch(s.Length)
	}
	return count(s.Stats.Lines, "line")
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

func ordinal(n int) string {
	suffix := "th"
	if last := n % 10; last >= 1 && last <= 3 && n%100/10 != 1 {
		suffix = [...]string{1: "st", "nd", "rd"}[last]
	}
	return strconv.Itoa(n) + suffix
}

func day(t time.Time) string { return t.Local().Format("2 Jan 15:04") }

// roomTitle keeps a private room's code out of headers, and so of screenshots of play.
func roomTitle(room proto.Room) string {
	if room.Private {
		return "private"
	}
	return proto.Clean(room.Name)
}
