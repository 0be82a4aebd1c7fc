package term

import (
	"context"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
)

// readLog is a Meter that lists its waits among the pieces that were sent.
type readLog []string

func (*readLog) Charge(time.Duration)   {}
func (l *readLog) Wait(context.Context) { *l = append(*l, "wait") }
func (l *readLog) send(msg tea.Msg)     { *l = append(*l, msg.(*bytesMsg).text()) }

func TestEachKeyIsMeteredButNotInItsMiddle(t *testing.T) {
	var reads []io.Reader
	for _, text := range []string{"a\x1b[D\x1b", "[", "\x1b", "\x1b"} {
		reads = append(reads, strings.NewReader(text))
	}
	var log readLog
	conn := struct {
		io.Reader
		io.Writer
	}{Reader: io.MultiReader(reads...)}
	(&terminal{config: Config{Conn: conn, Meter: &log}}).read(t.Context(), log.send)
	want := readLog{"wait", "a", "wait", "\x1b[D", "wait", "\x1b", "[", "wait", "\x1b", "\x1b"}
	if !slices.Equal(log, want) {
		t.Errorf("got %q, want %q", log, want)
	}
}

func TestTakingAKeyAllocatesNothing(t *testing.T) {
	msg, input := new(bytesMsg), []byte("\x1b[Dx")
	if allocations := testing.AllocsPerRun(10, func() { msg.takeKey(input) }); allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}
