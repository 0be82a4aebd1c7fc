package main

import (
	"runtime"
	"runtime/metrics"
	"testing"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// The ballast relies on how Go allocates and scans, which a new release could change.
func TestBallastIsScannedButTakesNoMemory(t *testing.T) {
	if !ballastIsFree() {
		t.Skip("a host on this machine has no ballast")
	}
	before := residentBytes(t)
	addBallast()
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

func TestBallastDoesNotLetTheHeapGrow(t *testing.T) {
	for _, rest := range []uint64{2 << 20, largeHeap, 300 << 20, 4000 << 20} {
		live := ballastSize + rest
		onePercent := live / 100
		got, want := live*uint64(gcPercentWithBallast(live))/100, rest*gcPercent/100
		if got == 0 || max(got, want)-min(got, want) > onePercent {
			t.Errorf("%d bytes beside the ballast may grow by %d, want about %d", rest, got, want)
		}
	}
	if early, later := gcPercentWithBallast(largeHeap), gcPercentWithBallast(ballastSize+largeHeap); early != later {
		t.Errorf("the percentage is %d before a collection has seen the ballast, and %d after", early, later)
	}
}

func TestNoBallastUnderALimit(t *testing.T) {
	t.Run("GOMEMLIMIT", func(t *testing.T) {
		t.Setenv("GOMEMLIMIT", "900MiB")
		if ballastIsFree() {
			t.Error("the host would add ballast")
		}
	})
	for name, resource := range map[string]int{"ulimit -v": unix.RLIMIT_AS, "ulimit -d": unix.RLIMIT_DATA} {
		t.Run(name, func(t *testing.T) {
			lowerLimit(t, resource)
			if ballastIsFree() {
				t.Error("the host would add ballast")
			}
		})
	}
}

// lowerLimit sets a limit that the test program never reaches, or skips the test if that has no effect.
func lowerLimit(t *testing.T, resource int) {
	t.Helper()
	var old unix.Rlimit
	if err := unix.Getrlimit(resource, &old); err != nil {
		t.Fatal(err)
	}
	if err := unix.Setrlimit(resource, &unix.Rlimit{Cur: min(old.Cur, 1<<60), Max: old.Max}); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := unix.Setrlimit(resource, &old); err != nil {
			t.Error(err)
		}
	})
	var got unix.Rlimit
	if err := unix.Getrlimit(resource, &got); err != nil {
		t.Fatal(err)
	}
	if got.Cur == unix.RLIM_INFINITY {
		t.Skip("this system ignores limits on memory, as QEMU does")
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
