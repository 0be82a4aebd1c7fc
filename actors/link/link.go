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

	// linger is how long a closing link may take to say and hear its last words.
	linger = 2 * time.Second
)

var errFlood = errors.New("the other end sent too much, too fast")

// link is the actor of one connection.
type link struct {
	hub     *Hub
	id      proto.LinkID
	speaker proto.Speaker
	door    *door // nil if it was dialled
	pace    rate.Limiter
	closing atomic.Bool
	writer  sync.WaitGroup

	conn     net.Conn           // nil while dialling
	hangUp   context.CancelFunc // ends the dialling
	aborted  error              // why, if it was
	outbox   *[]byte            // nil when empty
	writing  bool
	mute     bool // nothing more can be written
	patience *time.Timer
}

func (h *Hub) newLink(id proto.LinkID, speaker proto.Speaker) *link {
	l := &link{hub: h, id: id, speaker: speaker, pace: *rate.NewLimiter(messageRate, messageBurst)}
	h.links[id] = l
	return l
}

func (l *link) dial(ctx context.Context, address string) {
	conn, err := l.hub.network.Dial(ctx, address)
	if err != nil {
		l.end(err)
		return
	}
	l.hub.locked(func() {
		if l.conn = conn; l.aborted != nil {
			l.abort(l.aborted)
		} else if l.outbox != nil {
			l.flush()
		}
	})
	l.start()
}

// abort ends the link now, by closing its connection, because not every network has
// deadlines. The caller holds the hub's lock.
func (l *link) abort(why error) {
	if l.aborted = cmp.Or(l.aborted, why); l.conn == nil {
		l.hangUp()
	} else {
		go l.conn.Close()
	}
}

// start begins to read.
func (l *link) start() {
	l.hub.actors.Add(1)
	if direct, ok := network.DirectOf(l.conn); ok && l.hub.inbox != nil {
		direct.Tap(l)
	} else {
		go l.run()
	}
}

// run reads until the link ends.
func (l *link) run() {
	defer l.hub.actors.Done()
	l.end(l.read())
	l.writer.Wait()
	if l.patience != nil {
		l.patience.Stop()
	}
	_ = l.conn.Close()
	if l.door != nil {
		l.hub.locked(func() { l.door.room++ })
	}
}

func (l *link) read() (err error) {
	// Whatever a stranger's bytes may do to the decoder, they cost only this link.
	defer func() {
		if fault := recover(); fault != nil {
			err = fmt.Errorf("reading failed: %v", fault)
		}
	}()
	reader := proto.NewReader(l.conn, l.speaker)
	for {
		message, err := reader.Read()
		switch {
		case l.closing.Load():
			// To close with bytes unread would reset the connection, and the other
			// end could lose what it has yet to read.
			_, _ = io.Copy(io.Discard, l.conn)
			return net.ErrClosed
		case err != nil:
			return err
		case !l.pace.Allow():
			return errFlood
		}
		l.hub.report(proto.Heard{Link: l.id, Message: message})
	}
}

// end reports the link's last event, and lets what was sent go out.
func (l *link) end(err error) {
	l.hub.locked(func() { err = cmp.Or(l.aborted, err) })
	l.hub.report(proto.Closed{Link: l.id, Err: err})
	l.hub.locked(func() {
		l.close()
		delete(l.hub.links, l.id)
	})
}

// close says goodbye in the background. The caller holds the hub's lock.
func (l *link) close() {
	if l.closing.Swap(true) {
		return
	}
	if l.conn == nil {
		l.abort(net.ErrClosed)
		return
	}
	l.patience = time.AfterFunc(linger, func() { l.hub.locked(func() { l.abort(net.ErrClosed) }) })
	l.flush()
}
