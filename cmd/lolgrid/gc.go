package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
	"unsafe"
)

// gcPercent is below Go's 100 because a host has a large heap and makes little
// garbage. It keeps a visitor in a full room under 0.75 MiB.
const gcPercent = 80

const (
	largeHeap   = 32 << 20 // about 300 sprinters; a smaller heap is collected quickly enough
	ballastSize = 1 << 30  // a block for each goroutine that handles the keys of 2,700 players
)

// tuneGC keeps garbage collections from holding up keys, until ctx ends.
// It leaves the collector to an owner who has set GOGC.
func tuneGC(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	debug.SetGCPercent(gcPercent)
	// A memory limit would count the ballast.
	if os.Getenv("GOMEMLIMIT") != "" || !overcommits() {
		return
	}
	var b ballast
	for tick := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		// It is never freed: Go would have to clear a second one, which would then take memory.
		if b == nil && liveHeap() > largeHeap {
			debug.SetGCPercent(-1)
			b = newBallast()
			runtime.GC()
		}
		if b != nil {
			debug.SetGCPercent(b.gcPercent(liveHeap()))
		}
	}
}

// overcommits reports whether this is a Linux that charges nothing for memory that is never written.
func overcommits() bool {
	const strict = "2\n"
	mode, err := os.ReadFile("/proc/sys/vm/overcommit_memory")
	return err == nil && string(mode) != strict
}

// ballast is a part of the heap that the collector scans in almost no time. Nothing
// writes to it, so it takes addresses but no memory.
//
// During a collection, each goroutine that allocates must first scan 64 KiB of the heap.
// A key passes three such goroutines, so with thousands of players every key would wait until
// the collection ended. With ballast they scan that, and the rest is done in the background.
type ballast []*ballastChunk

// ballastChunk is small enough for Linux to map on any machine. Each of its blocks is
// the most that Go scans at once, and ends in a pointer so that all of it counts as scanned.
type ballastChunk [64]struct {
	_ [128<<10 - unsafe.Sizeof(uintptr(0))]byte
	_ *byte
}

const chunkSize = uint64(unsafe.Sizeof(ballastChunk{}))

func newBallast() ballast {
	b := make(ballast, ballastSize/chunkSize)
	for i := range b {
		b[i] = new(ballastChunk)
	}
	return b
}

// gcPercent lets a live heap that includes the ballast grow as much as it would without it.
func (b ballast) gcPercent(live uint64) int {
	rest := live - uint64(len(b))*chunkSize
	return max(1, int(gcPercent*rest/live))
}

// liveHeap is the size of the heap after the last collection.
func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
