package lobby

import (
	"maps"
	"net/netip"
	"time"

	"golang.org/x/time/rate"

	"github.com/lolgrid/lolgrid/actors/lobby/room"
)

// quota counts what each address holds of one thing. An invalid prefix, which is
// loopback or the host itself, is held only to the total.
type quota struct {
	what              string // in the plural
	perAddress, total int
	held              map[netip.Prefix]int
	sum               int
}

func newQuota(what string, perAddress, total int) *quota {
	return &quota{what: what, perAddress: perAddress, total: total, held: map[netip.Prefix]int{}}
}

// check says why the subscriber cannot hold n more, if so.
func (q *quota) check(subscriber netip.Prefix, n int) error {
	if err := q.checkAddress(subscriber, n); err != nil {
		return err
	}
	if q.sum+n > q.total {
		return room.Denyf("This host is full: it takes %d %s. Try again later.", q.total, q.what)
	}
	return nil
}

func (q *quota) checkAddress(subscriber netip.Prefix, n int) error {
	if subscriber.IsValid() && q.held[subscriber]+n > q.perAddress {
		return room.Denyf("One address may have at most %d %s on this host. Try again later.", q.perAddress, q.what)
	}
	return nil
}

// add charges the subscriber, or with a negative n gives back.
func (q *quota) add(subscriber netip.Prefix, n int) {
	q.sum += n
	q.held[subscriber] += n
	if q.held[subscriber] == 0 {
		delete(q.held, subscriber)
	}
}

// throttle limits how often each address may do one thing. Loopback is not limited.
type throttle struct {
	rate     rate.Limit
	burst    int
	limiters map[netip.Prefix]*rate.Limiter
}

func newThrottle(perSecond rate.Limit, burst int) *throttle {
	return &throttle{perSecond, burst, map[netip.Prefix]*rate.Limiter{}}
}

// exhausted reports whether allow would say no.
func (t *throttle) exhausted(now time.Duration, subscriber netip.Prefix) bool {
	limiter := t.limiters[subscriber]
	return limiter != nil && limiter.TokensAt(asTime(now)) < 1
}

func (t *throttle) allow(now time.Duration, subscriber netip.Prefix) bool {
	return t.allowN(now, subscriber, 1)
}

func (t *throttle) allowN(now time.Duration, subscriber netip.Prefix, n int) bool {
	if !subscriber.IsValid() {
		return true
	}
	if t.limiters[subscriber] == nil {
		t.limiters[subscriber] = rate.NewLimiter(t.rate, t.burst)
	}
	return t.limiters[subscriber].AllowN(asTime(now), n)
}

// prune forgets the addresses that have their whole allowance back.
func (t *throttle) prune(now time.Duration) {
	maps.DeleteFunc(t.limiters, func(_ netip.Prefix, limiter *rate.Limiter) bool {
		return limiter.TokensAt(asTime(now)) >= float64(t.burst)
	})
}

// asTime gives package rate a reading of the lobby's clock.
func asTime(now time.Duration) time.Time { return time.Unix(0, int64(now)) }

// cooldowns holds until when each key has to wait.
type cooldowns[K comparable] map[K]time.Duration

func (c cooldowns[K]) holds(now time.Duration, key K) bool { return now < c[key] }

func (c cooldowns[K]) prune(now time.Duration) {
	maps.DeleteFunc(c, func(_ K, until time.Duration) bool { return now >= until })
}
