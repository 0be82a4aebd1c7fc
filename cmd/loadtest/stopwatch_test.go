package main

import (
	"slices"
	"testing"
	"time"
)

func TestPenaltiesAreTimedHoweverTheirLinesAreGrouped(t *testing.T) {
	at := func(second int64) time.Time { return time.Unix(second, 0) }
	w := stopwatch{pending: []penalty{
		{from: 0, to: 1, lines: 1, sent: at(0)},
		{from: 1, to: 2, lines: 1, sent: at(0)},
		{from: 0, to: 1, lines: 2, sent: at(1)},
		{from: 0, to: 1, lines: 4, sent: at(10)},
	}}
	w.arrive(at(2), 0, 1, 3)  // two penalties at once
	w.arrive(at(11), 0, 1, 1) // one in two parts
	w.arrive(at(13), 0, 1, 3)
	if want := (delays{2 * time.Second, time.Second, 3 * time.Second}); !slices.Equal(w.penalties, want) {
		t.Errorf("timed %v, want %v", w.penalties, want)
	}
	if len(w.pending) != 1 || w.pending[0].to != 2 {
		t.Errorf("want only the penalty for seat 2 still under way, got %+v", w.pending)
	}
}
