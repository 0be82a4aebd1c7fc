package link

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	messageRate  = 1000 // a second
	messageBurst = 2000

	// linger is how long a closing link may take to write and read what is left.
	linger = 2 * time.Second
)

var errFlood = errors.New("more than 1,000 messages came in a second")

// link is the actor of one connection.
type link struct {
	hub      *Hub
	id       proto.LinkID
	speaker  proto.Speaker
	listener *listener // nil if it was dialled
	limiter  rate.Limiter
	closing  atomic.Bool
	writer   sync.WaitGroup

	conn        net.Conn           // nil while dialling
	cancelDial  context.CancelFunc // ends the dialling
	aborted     error              // why the link was aborted; nil if it was not
	outbox      *[]byte            // nil when empty
	writing     bool
	writeFailed bool
	lingering   *time.Timer // aborts a closing link that takes too long
}

// Readers are shared, so a link holds none while it waits with no goroutine.
var readers = sync.Pool{New: func() any { return new(proto.Reader) }}

// newLink counts an actor, which the caller must start.
func (h *Hub) newLink(id proto.LinkID, speaker proto.Speaker) *link {
	h.actors.Add(1)
	l := &link{hub: h, id: id, speaker: speaker, limiter: *rate.NewLimiter(messageRate, messageBurst)}
	h.links[id] = l
	return l
}

func (l *link) dial(ctx context.Context, address string) {
	conn, err := l.hub.network.Dial(ctx, address)
	if err != nil {
		l.end(err)
		l.hub.actors.Done()
		return
	}
	l.hub.locked(func() {
		l.cancelDial()
		l.conn, l.cancelDial = conn, nil
		if l.aborted != nil {
			l.abort(l.aborted)
		} else if l.outbox != nil {
			l.flush()
		}
	})
	l.run()
}

// abort ends the link now, by closing its connection, because not every network has
// deadlines. The caller holds the hub's lock.
func (l *link) abort(why error) {
	l.aborted = cmp.Or(l.aborted, why)
	if l.conn == nil {
		l.cancelDial()
	} else {
		go l.conn.Close()
	}
}

// run reads until the link ends.
func (l *link) run() {
	if l.hub.waiting == ReleaseGoroutine {
		network.Loop(l.conn, l.step)
		return
	}
	for l.step() {
	}
}

// step delivers the next messages, and reports whether the link is still open.
func (l *link) step() bool {
	err := l.read()
	if err != nil {
		l.finish(err)
	}
	return err == nil
}

// finish ends a link that had connected.
func (l *link) finish(err error) {
	defer l.hub.actors.Done()
	refused := l.speaker == proto.FromClient && (errors.Is(err, proto.ErrLongLine) || errors.Is(err, errFlood))
	if refused {
		l.hub.locked(func() { l.send(proto.Chat{From: proto.HostName, Text: fmt.Sprintf("Disconnected: %v.", err)}) })
	}
	l.end(err)
	if refused {
		l.drain()
	}
	l.writer.Wait()
	if l.lingering != nil {
		l.lingering.Stop()
	}
	_ = l.conn.Close()
	if l.listener != nil {
		l.hub.locked(func() { l.listener.free++ })
	}
}

// read delivers messages until no byte that it has read is left over.
func (l *link) read() (err error) {
	// A panic in the decoder ends only this link.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("reading failed: %v", cause)
		}
	}()
	reader := readers.Get().(*proto.Reader)
	reader.Reset(l.conn, l.speaker)
	defer readers.Put(reader)
	for {
		message, err := reader.Read()
		switch {
		case l.closing.Load():
			l.drain()
			return net.ErrClosed
		case err != nil:
			return err
		case !l.limiter.Allow():
			return errFlood
		}
		l.hub.report(proto.Heard{Link: l.id, Message: message})
		if reader.Buffered() == 0 {
			return nil
		}
	}
}

// drain reads until the other end closes or the linger time is over. Closing with bytes
// unread would reset the connection, and the other end could lose our last message.
func (l *link) drain() { _, _ = io.Copy(io.Discard, l.conn) }

// end reports the link's last event, and lets what was sent go out.
func (l *link) end(err error) {
	l.hub.locked(func() { err = cmp.Or(l.aborted, err) })
	l.hub.report(proto.Closed{Link: l.id, Err: err})
	l.hub.locked(func() {
		l.close()
		delete(l.hub.links, l.id)
	})
}

// close writes what is left in the background. The caller holds the hub's lock.
func (l *link) close() {
	if l.closing.Swap(true) {
		return
	}
	if l.conn == nil {
		l.abort(net.ErrClosed)
		return
	}
	l.lingering = time.AfterFunc(linger, func() { l.hub.locked(func() { l.abort(net.ErrClosed) }) })
	l.flush()
}
