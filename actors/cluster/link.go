package cluster

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"errors"
	"io"
	"net"
	"reflect"
	"sync"
	"time"

	"github.com/hashicorp/yamux"
	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/internal/mux"
	"github.com/lolgrid/lolgrid/actors/lobby/peer"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

const (
	// A link ends when a ping has had no answer for linkTimeout.
	pingInterval = 500 * time.Millisecond
	linkTimeout  = 3 * time.Second

	// A link writes at once, up to this rate and burst. Beyond that, all links write together
	// at each batchInterval, since waking a host costs more than a message does.
	promptRate, promptBurst = 5, 100
	batchInterval           = 10 * time.Millisecond

	maxOutbox = 32 << 20 // bytes that wait for a host that reads too slowly
	maxWindow = 4 << 20  // bytes in flight on one stream, which is enough between continents
)

var errOverflow = errors.New("it reads too slowly")

// messageTypes has each type of message by its name.
var messageTypes = func() map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, message := range peer.Messages {
		types[reflect.TypeOf(message).Name()] = reflect.TypeOf(message)
	}
	return types
}()

// Link is the connection to one other host. Its first stream carries the lobbies'
// messages in gob, each after the name of its type.
type Link struct {
	Host record.HostID

	session  *mux.Session
	messages net.Conn
	waiting  chan struct{} // has a value when the outbox may hold something
	done     chan struct{} // closed after the link's last event

	mu      sync.Mutex
	outbox  bytes.Buffer
	encoder *gob.Encoder
	fault   error // why this end closes the link, if it does
}

func newLink(host record.HostID, conn net.Conn, dialled bool) (*Link, error) {
	config := yamux.DefaultConfig()
	config.ConnectionWriteTimeout = linkTimeout
	config.MaxStreamWindowSize, config.LogOutput = maxWindow, io.Discard
	side, first := yamux.Server, (*mux.Session).Accept
	if dialled {
		side, first = yamux.Client, (*mux.Session).Open
	}
	session, err := mux.Start(side, conn, config)
	if err != nil {
		return nil, err
	}
	l := &Link{Host: host, session: session, waiting: make(chan struct{}, 1), done: make(chan struct{})}
	l.encoder = gob.NewEncoder(&l.outbox)
	go l.keepAlive()
	l.messages, err = first(session)
	if err != nil {
		return nil, errors.Join(err, session.Close())
	}
	return l, nil
}

// keepAlive ends a link whose other host does not answer. It returns once the link has ended.
func (l *Link) keepAlive() {
	for {
		select {
		case <-l.session.CloseChan():
			return
		case <-time.After(pingInterval):
		}
		if _, err := l.session.Ping(); err != nil {
			_ = l.session.Close()
		}
	}
}

// Send queues a message, and never blocks. What is sent on a link that has ended is lost.
func (l *Link) Send(message peer.Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.fault != nil {
		return
	}
	l.fault = errors.Join(l.encoder.Encode(reflect.TypeOf(message).Name()), l.encoder.Encode(message))
	if l.outbox.Len() > maxOutbox {
		l.fault = errOverflow
	}
	select {
	case l.waiting <- struct{}{}:
	default:
	}
}

// write sends the outbox until the link ends. After stop is closed it sends what is
// left, and tells the other host that nothing more is coming.
func (l *Link) write(stop <-chan struct{}) error {
	var batch bytes.Buffer
	prompt := rate.NewLimiter(promptRate, promptBurst)
	for last := false; !last; {
		select {
		case <-l.waiting:
		case <-stop:
			last = true
		case <-l.session.CloseChan():
			return nil
		}
		l.mu.Lock()
		batch, l.outbox = l.outbox, batch
		fault := l.fault
		l.mu.Unlock()
		if fault != nil {
			return fault
		}
		_ = l.messages.SetWriteDeadline(time.Now().Add(record.LeaseTime))
		if _, err := batch.WriteTo(l.messages); err != nil {
			return err
		}
		if !prompt.Allow() {
			time.Sleep(time.Until(time.Now().Truncate(batchInterval).Add(batchInterval)))
		}
	}
	_ = l.messages.SetReadDeadline(time.Now().Add(linkTimeout))
	return l.messages.Close()
}

// read delivers messages until the link ends.
func (l *Link) read(deliver func(peer.Message)) error {
	decoder := gob.NewDecoder(bufio.NewReader(l.messages))
	for {
		var name string
		if err := decoder.Decode(&name); err != nil {
			return err
		}
		var value reflect.Value // The zero value skips a message of a later release.
		if known := messageTypes[name]; known != nil {
			value = reflect.New(known).Elem()
		}
		if err := decoder.DecodeValue(value); err != nil {
			return err
		}
		if value.IsValid() {
			deliver(value.Interface().(peer.Message))
		}
	}
}
