package network

import (
	"bytes"
	"errors"
	"io"
	"net"
	"net/netip"
	"os"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pipe() (a, b net.Conn) { return Pipe(netip.AddrPort{}, netip.AddrPort{}) }

func wantError(t *testing.T, what string, err, want error) {
	t.Helper()
	if !errors.Is(err, want) {
		t.Errorf("%s: got %v, want %v", what, err, want)
	}
}

func wantRest(t *testing.T, conn net.Conn, want string) {
	t.Helper()
	if got, err := io.ReadAll(conn); string(got) != want || err != nil {
		t.Errorf("read %q, %v; want %q", got, err, want)
	}
}

func TestNetworksHalfClose(t *testing.T) {
	memory := NewMemory().Join()
	for host, network := range map[netip.Addr]Network{netip.MustParseAddr("127.0.0.1"): TCP{}, memory.Addr(): memory} {
		listener := must(network.Listen(t.Context(), 0))
		address := netip.AddrPortFrom(host, AddrPort(listener.Addr()).Port())
		caller := must(network.Dial(t.Context(), address.String()))
		callee := must(listener.Accept())
		if got := AddrPort(callee.LocalAddr()); got != address {
			t.Errorf("called %v, answered at %v", address, got)
		}
		must(io.WriteString(caller, "HOHAI"))
		CloseWrite(caller)
		wantRest(t, callee, "HOHAI")
		must(io.WriteString(callee, "KTHXBYE"))
		_ = callee.Close()
		wantRest(t, caller, "KTHXBYE")
		_, _ = caller.Close(), listener.Close()
	}
}

func TestMemoryRefuses(t *testing.T) {
	memory := NewMemory()
	a, b := memory.Join(), memory.Join()
	if a.Addr() == b.Addr() || !IsMemory(a.Addr()) || IsMemory(netip.MustParseAddr("10.0.0.1")) {
		t.Errorf("nodes are at %v and %v", a.Addr(), b.Addr())
	}
	listener := must(a.Listen(t.Context(), 7))
	_, err := a.Listen(t.Context(), 7)
	wantError(t, "a port in use", err, syscall.EADDRINUSE)

	unaccepted := must(b.Dial(t.Context(), listener.Addr().String()))
	for range maxBacklog {
		_, err = b.Dial(t.Context(), listener.Addr().String())
	}
	wantError(t, "a full backlog", err, syscall.ECONNREFUSED)

	a.Close()
	wantRest(t, unaccepted, "")
	_, err = listener.Accept()
	wantError(t, "accepting after Close", err, net.ErrClosed)
	_, err = a.Listen(t.Context(), 0)
	wantError(t, "listening after Close", err, net.ErrClosed)
	_, err = b.Dial(t.Context(), listener.Addr().String())
	wantError(t, "dialling a closed node", err, syscall.ECONNREFUSED)
}

func TestAddressesWrapAround(t *testing.T) {
	memory := NewMemory()
	first := memory.Join()
	memory.last = netip.MustParseAddr("255.255.255.255")
	if next := memory.Join().Addr(); next != first.Addr().Next() {
		t.Errorf("got %v, want the first free address after %v", next, first.Addr())
	}
}

func TestWriterWaitsForReader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, b := pipe()
		text := bytes.Repeat([]byte("lolspeak!"), maxUnread)
		must(0, a.SetWriteDeadline(time.Now().Add(time.Second)))
		n, err := a.Write(text)
		if wantError(t, "a full buffer", err, os.ErrDeadlineExceeded); n != maxUnread {
			t.Errorf("buffered %d bytes, want %d", n, maxUnread)
		}
		must(0, a.SetWriteDeadline(time.Time{}))
		go func() {
			must(a.Write(text[n:]))
			_ = a.Close()
		}()
		wantRest(t, b, string(text))
		if kept := b.(*conn).in.unread; kept != nil {
			t.Errorf("an empty buffer keeps %d bytes", kept.Cap())
		}
		_, err = b.Write(text)
		wantError(t, "writing to a closed end", err, syscall.EPIPE)
	})
}

func TestReadIsInterrupted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a, _ := pipe()
		must(0, a.SetReadDeadline(time.Now().Add(time.Second)))
		_, err := a.Read(make([]byte, 1))
		wantError(t, "a deadline", err, os.ErrDeadlineExceeded)
		must(0, a.SetReadDeadline(time.Time{}))
		time.AfterFunc(time.Second, func() { _ = a.Close() })
		_, err = a.Read(make([]byte, 1))
		wantError(t, "a close", err, net.ErrClosed)
	})
}

func TestSpliceKeepsLastWords(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		winner, a := pipe()
		b, loser := pipe()
		must(io.WriteString(loser, "I LOST"))
		_ = loser.Close()
		must(io.WriteString(winner, "a board that cannot be delivered"))
		Splice(a, b)
		wantRest(t, winner, "I LOST")
	})
}

func TestSplicePassesHalfClose(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		left, a := pipe()
		b, right := pipe()
		go Splice(a, b)
		CloseWrite(left)
		wantRest(t, right, "")
		must(io.WriteString(right, "still here"))
		CloseWrite(right)
		wantRest(t, left, "still here")
	})
}

func TestLoopKeepsNoGoroutineForAQuietConnection(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		near, far := Pipe(netip.AddrPort{}, netip.AddrPort{})
		var got []byte
		var end error
		Loop(near, func() bool { // would deadlock the test if it waited
			next := make([]byte, 1)
			n, err := near.Read(next)
			got, end = append(got, next[:n]...), err
			return err == nil
		})
		for _, text := range []string{"o hai", ", kthxbye"} {
			_, _ = io.WriteString(far, text)
			synctest.Wait()
		}
		if string(got) != "o hai, kthxbye" || end != nil {
			t.Errorf("read %q, and then %v", got, end)
		}
		_ = near.Close()
		synctest.Wait()
		if !errors.Is(end, net.ErrClosed) {
			t.Errorf("after Close the loop saw %v", end)
		}
	})
}
