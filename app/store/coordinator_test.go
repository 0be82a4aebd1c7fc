package store

import (
	"errors"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/cluster/clustertest"
	"github.com/lolgrid/lolgrid/actors/lobby/record"
)

// leases drives a coordinator whose clock the test moves.
type leases struct {
	record.Coordinator
	t    *testing.T
	pass func(time.Duration)
}

func TestPostgresLeases(t *testing.T) {
	testLeases(t, func(t *testing.T) leases {
		s := openHosts(t, 1)[0]
		return leases{s.Coordinator(), t, func(d time.Duration) {
			_, err := s.db.readers.ExecContext(t.Context(), `
				UPDATE cluster_hosts SET renewed = renewed - make_interval(secs => $1), steady_since = steady_since - make_interval(secs => $1)`, d.Seconds())
			must(t, err)
		}}
	})
}

func TestPostgresRenewsALeaseDuringAClaimWhileAllReadersAreBusy(t *testing.T) {
	s := openHosts(t, 1)[0]
	l := leases{Coordinator: s.Coordinator(), t: t}
	lease := l.register()
	for range maxReaders {
		reader, err := s.db.readers.Conn(t.Context())
		must(t, err)
		t.Cleanup(func() { must(t, reader.Close()) })
	}
	must(t, s.db.write(t.Context(), func(tx *transaction) error {
		must(t, takeRoom(t.Context(), tx, claimOf(lease, 1), false))
		_, renewErr := l.Renew(t.Context(), lease)
		_, hostsErr := l.Hosts(t.Context())
		return errors.Join(renewErr, hostsErr)
	}))
}

func TestPostgresEndsNoLeaseDuringAClaim(t *testing.T) {
	s := openHosts(t, 1)[0]
	lease := leases{Coordinator: s.Coordinator(), t: t}.register()
	must(t, s.db.write(t.Context(), func(tx *transaction) error {
		must(t, takeRoom(t.Context(), tx, claimOf(lease, 1), false))
		_, err := s.db.leases.ExecContext(t.Context(), `SET lock_timeout = 1`)
		must(t, err)
		if s.Coordinator().Resign(t.Context(), lease) == nil {
			t.Error("the lease ended before the claim was committed")
		}
		return nil
	}))
}

func TestLeasesInMemory(t *testing.T) {
	testLeases(t, func(t *testing.T) leases {
		var now time.Time
		return leases{&clustertest.Coordinator{Now: func() time.Time { return now }}, t, func(d time.Duration) { now = now.Add(d) }}
	})
}

func (l leases) register() record.Lease {
	lease, err := l.Register(l.t.Context(), "somewhere")
	must(l.t, err)
	return lease
}

// keep renews a lease in time, for so many intervals.
func (l leases) keep(lease record.Lease, intervals int) record.Lease {
	for range intervals {
		l.pass(record.RenewInterval)
		var err error
		lease, err = l.Renew(l.t.Context(), lease)
		must(l.t, err)
	}
	return lease
}

func claimOf(lease record.Lease, number int64) record.RoomClaim {
	return record.RoomClaim{Lease: lease, Room: "den", Number: number, Create: true}
}

func (l leases) wantOwner(claim record.RoomClaim, host record.HostID, saved string) {
	l.t.Helper()
	if got, err := l.ClaimRoom(l.t.Context(), claim); err != nil || got.Host != host || string(got.Saved) != saved {
		l.t.Fatalf("got the owner %+v, %v; want %d with %q", got, err, host, saved)
	}
}

func testLeases(t *testing.T, open func(*testing.T) leases) {
	const leaseIntervals = int(record.LeaseTime / record.RenewInterval)
	for name, test := range map[string]func(l leases, a, b record.Lease){
		"hosts that ask at once agree": func(l leases, _, _ record.Lease) {
			hosts, owners := make([]record.HostID, 6), make([]record.HostID, 6)
			must(l.t, errors.Join(together(len(hosts), func(i int) error {
				lease, err := l.Register(l.t.Context(), strconv.Itoa(i))
				owner, claimErr := l.ClaimRoom(l.t.Context(), claimOf(lease, 1))
				hosts[i], owners[i] = lease.Host, owner.Host
				return errors.Join(err, claimErr)
			})...))
			slices.Sort(hosts)
			if len(slices.Compact(hosts)) != len(owners) || len(slices.Compact(owners)) != 1 {
				l.t.Errorf("the hosts %v found the owners %v", hosts, owners)
			}
		},
		"a room is taken over only after its lease": func(l leases, a, b record.Lease) {
			l.wantOwner(claimOf(a, 1), a.Host, "")
			l.keep(b, leaseIntervals-1)
			l.wantOwner(claimOf(b, 1), a.Host, "")
			l.keep(b, 2)
			l.wantOwner(claimOf(b, 1), b.Host, "")

			hall := record.RoomClaim{Lease: a, Room: "hall", Create: true}
			if _, err := l.ClaimRoom(l.t.Context(), hall); !errors.Is(err, record.ErrLeaseEnded) {
				l.t.Errorf("a claim under the old lease: %v", err)
			}
			must(l.t, l.ReleaseRoom(l.t.Context(), claimOf(a, 1), []byte("stale")))
			renewed := l.keep(a, 1)
			l.wantOwner(claimOf(renewed, 2), b.Host, "")
			if renewed.Epoch <= a.Epoch {
				l.t.Errorf("the epoch went from %d to %d", a.Epoch, renewed.Epoch)
			}
		},
		"nothing is taken over for a lease after an outage": func(l leases, a, b record.Lease) {
			l.wantOwner(claimOf(a, 1), a.Host, "")
			l.pass(time.Minute)
			l.keep(b, leaseIntervals-1)
			l.wantOwner(claimOf(b, 1), a.Host, "")
			if renewed := l.keep(a, 1); renewed != a {
				l.t.Errorf("%+v became %+v", a, renewed)
			}
		},
		"a late release frees nothing": func(l leases, a, b record.Lease) {
			l.wantOwner(claimOf(a, 1), a.Host, "")
			l.wantOwner(claimOf(a, 2), a.Host, "")
			must(l.t, l.ReleaseRoom(l.t.Context(), claimOf(a, 1), nil))
			l.wantOwner(claimOf(b, 1), a.Host, "")
			must(l.t, l.ReleaseRoom(l.t.Context(), claimOf(a, 2), nil))
			l.wantOwner(claimOf(b, 1), b.Host, "")
		},
		"a saved room outlives its host, and is given out once": func(l leases, a, b record.Lease) {
			look := record.RoomClaim{Lease: b, Room: "den", Number: 1}
			l.wantOwner(look, 0, "")
			must(l.t, l.ReleaseRoom(l.t.Context(), claimOf(a, 0), []byte("scores")))
			must(l.t, l.Resign(l.t.Context(), a))
			l.wantOwner(look, b.Host, "scores")
			l.wantOwner(look, b.Host, "")
			if hosts, err := l.Hosts(l.t.Context()); err != nil || !slices.Equal(hosts, []record.Host{{ID: b.Host, Address: "somewhere"}}) {
				l.t.Errorf("the hosts are %v, %v", hosts, err)
			}
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := open(t)
			test(l, l.register(), l.register())
		})
	}
}
