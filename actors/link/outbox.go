package link

import (
	"errors"
	"sync"

	"github.com/lolgrid/lolgrid/actors/network"
	"github.com/lolgrid/lolgrid/proto"
)

// maxOutbox is how many bytes may wait behind a write that has not finished.
const maxOutbox = 256 << 10

var errOverflow = errors.New("the other end stopped reading")

// Outboxes are shared, so a quiet link holds none.
var outboxes = sync.Pool{New: func() any { return new([]byte) }}

func recycle(outbox *[]byte) {
	*outbox = (*outbox)[:0]
	outboxes.Put(outbox)
}

// send queues a message. The caller holds the hub's lock.
func (l *link) send(message proto.Message) {
	if l.writeFailed || l.closing.Load() {
		return
	}
	if l.outbox == nil {
		l.outbox = outboxes.Get().(*[]byte)
	}
	*l.outbox = message.Append(*l.outbox)
	if len(*l.outbox) > maxOutbox {
		l.writeFailed, l.outbox = true, nil
		l.abort(errOverflow)
	}
}

// flush starts a writer, unless one is at work or the connection takes everything
// at once. The caller holds the hub's lock.
func (l *link) flush() {
	if l.conn == nil || l.writing || l.writeFailed {
		return
	}
	if !l.closing.Load() && network.TryWrite(l.conn, *l.outbox) {
		recycle(l.outbox)
		l.outbox = nil
		return
	}
	l.writing = true
	l.writer.Go(l.write)
}

// write empties the outbox. After an error the link stays open for reading: a
// neighbour who has gone may have left an I LOST.
func (l *link) write() {
	for {
		batch, last := l.nextBatch()
		if batch == nil {
			if last {
				network.CloseWrite(l.conn)
			}
			return
		}
		if _, err := l.conn.Write(*batch); err != nil {
			l.hub.locked(func() { l.writeFailed, l.outbox = true, nil })
		}
		recycle(batch)
	}
}

// nextBatch takes the outbox, which is nil when the writer is done. Last says that
// the link is closing, so nothing more will be sent.
func (l *link) nextBatch() (batch *[]byte, last bool) {
	l.hub.mu.Lock()
	defer l.hub.mu.Unlock()
	batch, l.outbox = l.outbox, nil
	l.writing = batch != nil
	return batch, l.closing.Load()
}
