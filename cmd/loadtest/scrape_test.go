//go:build linux

package bench

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"
)

const (
	goroutines  = "go_goroutines"
	heap        = "go_memstats_heap_alloc_bytes"
	collections = "go_gc_duration_seconds_count"
)

var scraper = http.Client{Transport: &http.Transport{DisableCompression: true}}

// scrape reads the host's metrics, by name. A baseline has none.
func (s *server) scrape(b *testing.B) metrics {
	if s.metrics == "" {
		return nil
	}
	response, err := scraper.Get("http://" + s.metrics + "/metrics")
	must(b, err)
	defer response.Body.Close()
	page, err := io.ReadAll(response.Body)
	must(b, err)
	all := metrics{}
	for line := range strings.SplitSeq(string(page), "\n") {
		name, text, _ := strings.Cut(line, " ")
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			all[name] = value
		}
	}
	if all[goroutines] == 0 || all[heap] == 0 {
		b.Fatal("the metrics do not count goroutines and memory")
	}
	return all
}

// fillHeap has the host make garbage, by scraping it, until it has collected twice. Its
// memory is then as high as a long spell of the same load would take it.
func (s *server) fillHeap(b *testing.B) {
	if s.metrics == "" {
		return
	}
	enough, deadline := s.scrape(b)[collections]+2, time.Now().Add(patience)
	for s.scrape(b)[collections] < enough {
		if time.Now().After(deadline) {
			b.Fatal("the host never collected its garbage")
		}
	}
}
