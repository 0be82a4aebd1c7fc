package main

import (
	"context"
	"os"
	"runtime/debug"
)

// gcPercent is below Go's 100 because a host has a large heap and makes little
// garbage. It keeps a visitor in a full room under 0.75 MiB.
const gcPercent = 80

// tuneGC keeps garbage collections from holding up keys, until ctx ends.
// It leaves the collector to an owner who has set GOGC.
func tuneGC(ctx context.Context) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
		keepBallast(ctx)
	}
}
