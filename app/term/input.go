package term

import (
	"context"
	"io"
	"slices"
	"sync/atomic"
	"time"

	tea "charm.land/bubbletea/v2"
)

// replyTimeout is how long a terminal may take to answer the last query.
const replyTimeout = time.Second

// inputMsg is a key, a resize or a report from the terminal.
type inputMsg struct{ tea.Msg }

// input reads a terminal's bytes and resizes, and makes messages of them.
type input struct {
	chunks  chan []byte // each is valid until the next is received; closed at the end of the input
	resizes <-chan tea.WindowSizeMsg
	decoder decoder
	inGame  atomic.Bool
}

// read fills chunks until the input ends, or ctx has ended and more arrives.
func (in *input) read(ctx context.Context, from io.Reader) {
	defer close(in.chunks)
	for buffer, spare := make([]byte, 256), make([]byte, 256); ; buffer, spare = spare, buffer {
		n, err := from.Read(buffer)
		if err != nil {
			return
		}
		select {
		case in.chunks <- buffer[:n]:
		case <-ctx.Done():
			return
		}
	}
}

// deliver passes each message to send, in order, until ctx ends.
func (in *input) deliver(ctx context.Context, send func(tea.Msg)) {
	chunks := in.chunks
	timeout := time.NewTimer(0)
	defer timeout.Stop()
	for {
		timeout.Stop()
		if wait, waiting := in.decoder.timeout(in.inGame.Load()); waiting {
			timeout.Reset(wait)
		}
		var msgs []tea.Msg
		select {
		case <-ctx.Done():
			return
		case chunk, open := <-chunks:
			if !open {
				chunks = nil // a client may close its input and still watch
			}
			msgs = in.decoder.read(time.Now(), string(chunk))
		case <-timeout.C:
			msgs = in.decoder.flush()
		case size := <-in.resizes:
			msgs = []tea.Msg{size}
		}
		for _, msg := range msgs {
			send(msg)
		}
	}
}

// drain discards input until the terminal reports its attributes. Key releases and
// reports that are still on their way would otherwise reach the user's shell.
func (in *input) drain() {
	timeout := time.After(replyTimeout)
	for {
		select {
		case chunk, open := <-in.chunks:
			if !open || slices.Contains(in.decoder.read(time.Now(), string(chunk)), tea.Msg(deviceAttributesMsg{})) {
				return
			}
		case <-timeout:
			return
		}
	}
}
