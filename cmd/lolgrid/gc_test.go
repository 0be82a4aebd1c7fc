package main

import "testing"

func TestBallastDoesNotLetTheHeapGrow(t *testing.T) {
	const mebibyte = 1 << 20
	b := make(ballast, ballastSize/chunkSize)
	for _, rest := range []uint64{2 * mebibyte, largeHeap, 300 * mebibyte, 4000 * mebibyte} {
		live := ballastSize + rest
		onePercent := live / 100
		got, want := live*uint64(b.gcPercent(live))/100, rest*gcPercent/100
		if got == 0 || max(got, want)-min(got, want) > onePercent {
			t.Errorf("%d bytes beside the ballast may grow by %d, want about %d", rest, got, want)
		}
	}
}
