package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

// lateAfter is the delay beyond which a key counts as late.
const lateAfter = 150 * time.Millisecond

// result is what a test measured.
type result []figure

type figure struct {
	value float64
	unit  string
}

func (r result) String() string {
	var line strings.Builder
	for _, f := range r {
		decimals := 3
		if f.value == math.Trunc(f.value) || f.value >= 100 {
			decimals = 0
		}
		fmt.Fprintf(&line, "  %.*f %s", decimals, f.value, f.unit)
	}
	return line.String()
}

// delays are response times. Their methods need at least one.
type delays []time.Duration

// percentile is in milliseconds, by the nearest-rank method.
func (d delays) percentile(p int) float64 {
	rank := (p*len(d) + 99) / 100
	return float64(slices.Sorted(slices.Values(d))[rank-1]) / float64(time.Millisecond)
}

func (d delays) percentiles() result {
	return result{{d.percentile(50), "p50-ms"}, {d.percentile(99), "p99-ms"}, {d.percentile(100), "max-ms"}}
}

// percentilesOf puts a name before each unit. It gives nothing if there are no delays.
func (d delays) percentilesOf(name string) result {
	if len(d) == 0 {
		return nil
	}
	r := d.percentiles()
	for i := range r {
		r[i].unit = name + "-" + r[i].unit
	}
	return r
}

func (d delays) summary() result {
	late := 0
	for _, delay := range d {
		if delay > lateAfter {
			late++
		}
	}
	return append(d.percentiles(), figure{float64(len(d)), "samples"}, figure{float64(late), "late"})
}

func (d delays) ratiosTo(echo delays) result {
	return result{
		{d.percentile(50) / echo.percentile(50), "p50/echo"},
		{d.percentile(99) / echo.percentile(99), "p99/echo"},
	}
}
