//go:build linux

package bench

import (
	"testing"
	"time"

	"github.com/creack/pty"
)

// launch runs the program on a pty, and returns how long its first frame took.
func launch(b *testing.B, args ...string) (process, *player, time.Duration) {
	program, began := process{lolgrid(b, args...)}, time.Now()
	terminal, err := pty.StartWithSize(program.Cmd, &pty.Winsize{Cols: uint16(small.width), Rows: uint16(small.height)})
	must(b, err)
	b.Cleanup(func() {
		program.kill()
		_ = terminal.Close()
	})
	p := newPlayer(terminal)
	must(b, p.await(anyScreen))
	return program, p, time.Since(began)
}

func BenchmarkLocal(b *testing.B) {
	repeat := func(b *testing.B, measure func() time.Duration) {
		delays := make([]time.Duration, 30)
		for i := range delays {
			delays[i] = measure()
		}
		report(b, metrics{"p50-ms": quantile(delays, 0.5), "max-ms": quantile(delays, 1)})
	}
	b.Run("version", func(b *testing.B) {
		repeat(b, func() time.Duration {
			cmd, began := lolgrid(b, "--version"), time.Now()
			must(b, cmd.Run())
			return time.Since(began)
		})
	})
	b.Run("first-frame", func(b *testing.B) {
		repeat(b, func() time.Duration {
			program, _, delay := launch(b)
			program.kill()
			return delay
		})
	})
	b.Run("key", func(b *testing.B) {
		_, p, _ := launch(b, "sprint")
		must(b, p.await(ghost))
		played := figures{answers: p.play(shuffle, time.Now().Add(3*playTime))}
		report(b, metrics{"p50-ms": played.delay(0.5), "p99-ms": played.delay(0.99)})
	})
	b.Run("idle", func(b *testing.B) {
		program, p, _ := launch(b)
		time.Sleep(time.Second)
		cpu, received := program.cpu(b), p.received.Load()
		time.Sleep(playTime)
		report(b, metrics{
			"cpu-%": 100 * (program.cpu(b) - cpu).Seconds() / playTime.Seconds(),
			"bytes": float64(p.received.Load() - received), "MiB": program.resident(b),
		})
	})
}
