package host

import (
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/term"
)

const (
	// detachedTime is how long a visit waits for a new terminal.
	detachedTime = 2 * time.Minute
	// probeTimeout is how long a connection has, beyond its usual round trip, to show
	// that it is alive when its account connects again.
	probeTimeout = 1500 * time.Millisecond
	// maxProbed is how many of an account's latest connections are tested.
	maxProbed = 8
)

var errAbandoned = errors.New("the visitor did not come back")

// visit is a plain ssh visitor's model, which outlives their terminal. The session that
// began it owns it to its end, and holds its place among the host's visitors.
type visit struct {
	visitor *visitor
	program *term.Program
	opening app.Opening
	ascii   bool

	connection atomic.Pointer[connection] // of its terminal, or of its last one
	takeover   chan struct{}              // while the visit is detached, whoever receives from this gets it

	reporting sync.Mutex    // keeps the reports of the round trip in order
	roundTrip time.Duration // that the model was last told
}

// awaitTakeover keeps a visit whose terminal has gone, until another session takes it
// or it ends. An address may have as many of them as it may have connections.
func (v *visit) awaitTakeover(c *connection) {
	if v.visitor.account == nil || !c.allowance.detached.take() {
		v.visitor.end(errAbandoned)
		return
	}
	defer c.allowance.detached.release()
	v.program.Send(app.Detached{})
	select {
	case v.takeover <- struct{}{}:
	case <-v.program.Done():
	case <-time.After(detachedTime):
		v.visitor.end(errAbandoned)
	case <-c.host.closing.Done():
		v.visitor.end(errAbandoned)
	}
}

// canResume reports whether a session of the same account can carry on with the visit.
func (v *visit) canResume(key record.KeyID, opening app.Opening, environ []string) bool {
	sameOpening := opening == v.opening || opening == app.Opening{}
	return sameOpening && key == v.visitor.account.Key() && v.ascii == term.NeedsASCII(environ)
}

// take reports whether the visit was detached, and so is now the caller's.
func (v *visit) take() bool {
	select {
	case <-v.takeover:
		return true
	default:
		return false
	}
}

// takeIfDead is take for a visit whose connection may have died unnoticed. A live one is left alone.
func (v *visit) takeIfDead() bool {
	c := v.connection.Load()
	if c.ping(probeTimeout + 2*c.roundTrip()) {
		return v.take()
	}
	select {
	case <-v.takeover:
		return true
	case <-v.program.Done():
	case <-time.After(probeTimeout): // another session was quicker
	}
	return false
}

// drop ends a visit as if its link had broken, so the lobby keeps the account's seat.
func (v *visit) drop() {
	v.visitor.network.Close()
	v.visitor.end(errAbandoned)
	<-v.program.Done()
}

// visits finds the visits of an account.
type visits struct {
	mu        sync.Mutex
	byAccount map[record.AccountID][]*visit // the oldest first
}

// add lists a visit until remove is called.
func (vs *visits) add(v *visit) (remove func()) {
	account := v.visitor.accountID()
	if account == 0 {
		return func() {}
	}
	vs.mu.Lock()
	defer vs.mu.Unlock()
	vs.byAccount[account] = append(vs.byAccount[account], v)
	return func() {
		vs.mu.Lock()
		defer vs.mu.Unlock()
		vs.byAccount[account] = slices.DeleteFunc(vs.byAccount[account], func(other *visit) bool { return other == v })
		if len(vs.byAccount[account]) == 0 {
			delete(vs.byAccount, account)
		}
	}
}

// takeOver returns a visit of the account that has lost its terminal, or nil.
func (vs *visits) takeOver(account record.AccountID) *visit {
	vs.mu.Lock()
	latest := slices.Clone(vs.byAccount[account])
	vs.mu.Unlock()
	slices.Reverse(latest)
	if at := slices.IndexFunc(latest, (*visit).take); at >= 0 {
		return latest[at]
	}
	latest = latest[:min(len(latest), maxProbed)]
	if at := slices.IndexFunc(latest, (*visit).takeIfDead); at >= 0 {
		return latest[at]
	}
	return nil
}
