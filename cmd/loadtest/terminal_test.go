package main

import (
	"context"
	"io"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"
	"time"
)

func TestACueMaySpanReads(t *testing.T) {
	screen := newTerminal(iotest.OneByteReader(strings.NewReader("\x1b[2;3H▒▒")), io.Discard)
	if err := screen.await(pieceInPlay); err != nil {
		t.Error(err)
	}
}

func TestARefusalIsQuotedInTheError(t *testing.T) {
	screen := newTerminal(strings.NewReader("\x1b[1mThe host is full."), io.Discard)
	if err := screen.await(menuShown); err == nil || !strings.Contains(err.Error(), `"The host is full."`) {
		t.Errorf("got %v", err)
	}
}

func TestSlowAndUnansweredKeysAreLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, host := net.Pipe()
		defer client.Close()
		go func() {
			for _, answer := range []struct {
				after time.Duration
				text  string
			}{{time.Millisecond, "."}, {lateAfter + 1, "."}, {0, ""}, {lateAfter, "U LOST"}} {
				_, _ = host.Read(make([]byte, 8))
				time.Sleep(answer.after)
				if answer.text != "" {
					_, _ = io.WriteString(host, answer.text)
				}
			}
		}()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		got := newTerminal(client, client).play(ctx, shuffle)
		if want := (delays{time.Millisecond, lateAfter + 1, keyTimeout, lateAfter}); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
		if got, want := got.summary().String(), "  150 p50-ms  1000 p99-ms  1000 max-ms  4 samples  2 late"; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	})
}
