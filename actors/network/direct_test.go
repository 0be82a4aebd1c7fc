package network

import (
	"bytes"
	"io"
	"net"
	"testing"
)

func direct(t *testing.T, conn net.Conn) Direct {
	t.Helper()
	d, ok := DirectOf(conn)
	if !ok {
		t.Fatal("a pipe is not in memory")
	}
	return d
}

func TestTryWriteWritesAllOrNothing(t *testing.T) {
	a, b := pipe()
	nearlyFull := bytes.Repeat([]byte{'.'}, maxUnread-1)
	if !direct(t, a).TryWrite(nearlyFull) || direct(t, a).TryWrite([]byte("no")) || !direct(t, a).TryWrite([]byte("!")) {
		t.Error("want just the writes that fit")
	}
	CloseWrite(a)
	wantRest(t, b, string(nearlyFull)+"!")
	if direct(t, a).TryWrite([]byte("late")) {
		t.Error("wrote after closing")
	}
	if _ = a.Close(); direct(t, b).TryWrite([]byte("late")) {
		t.Error("wrote to a closed end")
	}
}

// lineTap takes whole lines.
type lineTap struct {
	taken    string
	untapped int
}

func (l *lineTap) Take(p []byte) int {
	n := bytes.LastIndexByte(p, '\n') + 1
	l.taken += string(p[:n])
	return n
}

func (l *lineTap) Untapped() { l.untapped++ }

func TestATapGetsEverythingUntilItLeavesSomething(t *testing.T) {
	a, b := pipe()
	var tap lineTap
	must(io.WriteString(a, "early\n"))
	direct(t, b).Tap(&tap)
	for _, text := range []string{"one\n", "two\nthr", "ee\n"} {
		must(io.WriteString(a, text))
	}
	_ = a.Close()
	if want := (lineTap{"early\none\ntwo\n", 1}); tap != want {
		t.Errorf("the tap has %+v, want %+v", tap, want)
	}
	wantRest(t, b, "three\n")
}

func TestATapEndsWithEitherEnd(t *testing.T) {
	for end := range 2 {
		a, b := pipe()
		var before, after lineTap
		direct(t, b).Tap(&before)
		_ = []net.Conn{a, b}[end].Close()
		direct(t, b).Tap(&after)
		if before.untapped != 1 || after.untapped != 1 {
			t.Errorf("closing end %d ended the taps %d and %d times", end, before.untapped, after.untapped)
		}
	}
}
