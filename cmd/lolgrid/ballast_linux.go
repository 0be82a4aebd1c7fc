package main

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"sync"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	largeHeap   = 32 << 20 // about 300 sprinters; a smaller heap is collected quickly enough
	ballastSize = 1 << 30  // about enough for the goroutines of 2,700 players
	chunkSize   = unsafe.Sizeof(ballastChunk{})
)

// ballast is a part of the heap that the collector scans in almost no time. Nothing
// writes to it, so it takes addresses but no memory. It is never freed, because Go
// would have to clear it for the next use.
//
// During a collection, each goroutine that allocates must first scan 64 KiB of the heap.
// A key passes three such goroutines, so with thousands of players every key would wait until
// the collection ended. With ballast they mostly scan that, and the rest is done in the background.
var ballast [ballastSize / chunkSize]*ballastChunk

// ballastChunk is small enough for Linux to map on any machine. Each of its blocks is
// the most that Go scans at once, and ends in a pointer so that all of it counts as scanned.
type ballastChunk [64]struct {
	_ [128<<10 - unsafe.Sizeof(uintptr(0))]byte
	_ *byte
}

// keepBallast adds the ballast once the heap is large, and then paces the collector until ctx ends.
func keepBallast(ctx context.Context) {
	if !ballastIsFree() {
		return
	}
	for tick := time.Tick(time.Second); ; {
		select {
		case <-ctx.Done():
			return
		case <-tick:
		}
		if live := liveHeap(); live > largeHeap {
			addBallast()
			debug.SetGCPercent(gcPercentWithBallast(live))
		}
	}
}

// ballastIsFree reports whether no limit counts memory that is never written.
func ballastIsFree() bool {
	for _, resource := range []int{unix.RLIMIT_AS, unix.RLIMIT_DATA} {
		var limit unix.Rlimit
		if err := unix.Getrlimit(resource, &limit); err != nil || limit.Cur != unix.RLIM_INFINITY {
			return false
		}
	}
	const strict = "2\n"
	overcommit, err := os.ReadFile("/proc/sys/vm/overcommit_memory")
	return err == nil && string(overcommit) != strict && os.Getenv("GOMEMLIMIT") == ""
}

var addBallast = sync.OnceFunc(func() {
	// The heap's sudden growth would start one collection after another.
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for i := range ballast {
		ballast[i] = new(ballastChunk)
		// Reading a huge page can take memory. This fails only where there are no huge pages.
		_ = unix.Madvise(unsafe.Slice((*byte)(unsafe.Pointer(ballast[i])), chunkSize), unix.MADV_NOHUGEPAGE)
	}
})

// gcPercentWithBallast lets the rest of the heap grow about as much as it would without the ballast.
func gcPercentWithBallast(live uint64) int {
	rest := live
	if live > ballastSize { // not until a collection has seen the ballast
		rest -= ballastSize
	}
	return max(1, int(gcPercent*rest/(rest+ballastSize)))
}

// liveHeap is the size of the heap after the last collection.
func liveHeap() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}
