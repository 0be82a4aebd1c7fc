package player_test

import (
	"runtime/debug"
	"slices"
	"testing"
)

// scaled is a tenth of the count under -short, or under the race detector.
func scaled(count int) int {
	build, _ := debug.ReadBuildInfo()
	if testing.Short() || slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		return count / 10
	}
	return count
}
