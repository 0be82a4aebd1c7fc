package term

import (
	"cmp"
	"context"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"
)

const (
	readSize = 256
	// replyTimeout is how long a terminal may take to answer the last query.
	replyTimeout = time.Second
)

// Input from a terminal, which Update ignores once that terminal has gone.
type (
	// bytesMsg is a key or a report, or a part of one. Update decodes it, so that reading allocates nothing:
	// during a garbage collection, each goroutine that allocates must first do a share of it.
	bytesMsg struct {
		terminal *terminal
		buffer   [32]byte
		size     int
	}
	// timeoutMsg says that the rest of a sequence may be overdue.
	timeoutMsg struct{ terminal *terminal }
	resizeMsg  tea.WindowSizeMsg
)

// read sends a terminal's bytes to the program until shown ends. Then it discards them until
// the terminal reports its attributes, or key releases and reports that are still on their
// way would reach the user's shell.
func (t *terminal) read(shown context.Context, send func(tea.Msg)) {
	var leftovers decoder
	midKey := false // A wait in the middle of a sequence would turn its start into the Esc key.
	buffer := make([]byte, readSize)
	// A send returns only when the message before it has been handled, so two are enough.
	msg, spare := &bytesMsg{terminal: t}, &bytesMsg{terminal: t}
	for {
		n, err := t.config.Conn.Read(buffer)
		if err != nil {
			return // a client may close its input and still watch
		}
		rest := buffer[:n]
		for len(rest) > 0 && shown.Err() == nil {
			if !midKey {
				t.config.Meter.Wait(shown)
			}
			whole := msg.takeKey(rest)
			rest, midKey = rest[msg.size:], !whole && !midKey
			send(msg)
			msg, spare = spare, msg
		}
		if len(rest) > 0 && slices.Contains(leftovers.read(time.Now(), string(rest)), tea.Msg(deviceAttributesMsg{})) {
			return
		}
	}
}

// takeKey fills the message with at most one key, so that each is metered.
func (m *bytesMsg) takeKey(input []byte) (whole bool) {
	m.size = copy(m.buffer[:], input)
	length := sequenceLength(m.text())
	m.size = cmp.Or(length, m.size)
	return length > 0
}

func (m *bytesMsg) text() string { return string(m.buffer[:m.size]) }

// awaitRest arranges a timeoutMsg if a sequence or a paste is unfinished.
func (t *terminal) awaitRest(inGame bool) {
	if wait, waiting := t.decoder.timeout(inGame); waiting {
		t.timeout.Reset(wait - time.Since(t.decoder.lastRead))
	}
}

// overdue decodes an unfinished sequence or paste as it stands, if its time is up.
func (t *terminal) overdue(inGame bool) []tea.Msg {
	if wait, waiting := t.decoder.timeout(inGame); waiting && time.Since(t.decoder.lastRead) >= wait {
		return t.decoder.flush()
	}
	return nil
}
