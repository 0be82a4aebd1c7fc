//go:build linux

package bench

import (
	"fmt"
	"net"
	"slices"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/lolgrid/lolgrid/proto"
)

// BenchmarkLobby has 2011 clients arrive over five seconds, fill rooms of 32, and
// ping once a second. Pongs are timed once everybody is in.
func BenchmarkLobby(b *testing.B) {
	const arrival = 5 * time.Second
	for _, clients := range []int{1000, 10_000} {
		b.Run(fmt.Sprint(clients), func(b *testing.B) {
			host := serve(b, b.TempDir())
			empty, from := host.resident(b), time.Now().Add(arrival+2*time.Second)
			delays := make([][]time.Duration, clients)
			var pinging errgroup.Group
			for i := range clients {
				pinging.Go(func() (err error) {
					time.Sleep(arrival * time.Duration(i) / time.Duration(clients))
					delays[i], err = ping(b, host.lobby, proto.Name(fmt.Sprint("cat", i)), from)
					return err
				})
			}
			time.Sleep(time.Until(from))
			cpu := host.cpu(b)
			must(b, pinging.Wait())
			all := slices.Concat(delays...)
			report(b, metrics{
				"p50-ms": quantile(all, 0.5), "p99-ms": quantile(all, 0.99), "max-ms": quantile(all, 1),
				"host-cpu-%": 100 * (host.cpu(b) - cpu).Seconds() / time.Since(from).Seconds(),
				"KiB":        1024 * (host.resident(b) - empty) / float64(clients),
			})
		})
	}
}

func ping(b *testing.B, address string, name proto.Name, from time.Time) (delays []time.Duration, err error) {
	conn, err := net.Dial("tcp", address)
	if err != nil {
		return nil, err
	}
	b.Cleanup(func() { _ = conn.Close() })
	_ = conn.SetDeadline(from.Add(playTime + patience))
	reader := proto.NewReader(conn, proto.FromLobby)
	_, err = conn.Write(proto.Intro{Port: 1, Name: name}.Append(nil))
	for sent := time.Now(); err == nil && sent.Before(from.Add(playTime)); sent = time.Now() {
		_, err = conn.Write(proto.Ping.Append(nil))
		for heard := proto.Message(nil); err == nil && heard != proto.Pong; {
			heard, err = reader.Read()
		}
		if sent.After(from) {
			delays = append(delays, time.Since(sent))
		}
		time.Sleep(time.Until(sent.Add(time.Second)))
	}
	return delays, err
}
