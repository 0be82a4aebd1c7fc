package main

import (
	"runtime"
	"runtime/metrics"
	"testing"

	"github.com/prometheus/procfs"
)

// keptBallast is never freed, like a host's, so that the test can run again.
var keptBallast ballast

// The ballast relies on how Go allocates and scans, which a new release could change.
func TestBallastIsScannedButTakesNoMemory(t *testing.T) {
	if !overcommits() {
		t.Skip("a host on this machine has no ballast")
	}
	before := residentBytes(t)
	keptBallast = append(keptBallast, newBallast()...)
	runtime.GC()
	scanned := []metrics.Sample{{Name: "/gc/scan/heap:bytes"}}
	metrics.Read(scanned)
	if got := scanned[0].Value.Uint64(); got < ballastSize {
		t.Errorf("the collector scanned %d bytes, want at least %d", got, ballastSize)
	}
	// The rest of the test program uses memory too.
	if grown := residentBytes(t) - before; grown > ballastSize/4 {
		t.Errorf("the ballast took %d bytes of memory", grown)
	}
}

func residentBytes(t *testing.T) int {
	t.Helper()
	self, err := procfs.Self()
	if err != nil {
		t.Fatal(err)
	}
	stat, err := self.Stat()
	if err != nil {
		t.Fatal(err)
	}
	return stat.ResidentMemory()
}
