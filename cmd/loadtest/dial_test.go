//go:build linux

package bench

import (
	"context"
	"fmt"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// BenchmarkDial times 500 people from the dial to the first screen, so many at once.
func BenchmarkDial(b *testing.B) {
	for _, atOnce := range []int{1, 50, 500} {
		b.Run(fmt.Sprint(atOnce), func(b *testing.B) {
			least, ours := dial(b, baseline(b, floor), atOnce), dial(b, serve(b, b.TempDir()), atOnce)
			report(b, metrics{
				"p50-ms": quantile(ours, 0.5), "x-p50": quantile(ours, 0.5) / quantile(least, 0.5),
				"p99-ms": quantile(ours, 0.99), "x-p99": quantile(ours, 0.99) / quantile(least, 0.99),
			})
		})
	}
}

func dial(b *testing.B, host *server, atOnce int) []time.Duration {
	ctx, leave := context.WithCancel(b.Context())
	defer leave()
	defer host.kill()
	delays := make([]time.Duration, 500)
	var dialling errgroup.Group
	dialling.SetLimit(atOnce)
	for i := range delays {
		dialling.Go(func() error {
			key, began := newKey(), time.Now()
			_, err := visit(ctx, host.ssh, key, small, "")
			delays[i] = time.Since(began)
			return err
		})
	}
	must(b, dialling.Wait())
	return delays
}
