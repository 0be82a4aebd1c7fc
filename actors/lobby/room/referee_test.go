package room

import (
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

func TestOnlyASlowHostExcusesALateTrack(t *testing.T) {
	for name, test := range map[string]struct {
		slowdown float64
		froze    time.Duration
		playsOn  bool
	}{
		"an idle host":       {slowdown: 1},
		"an overloaded host": {slowdown: overloadedFrom, playsOn: true},
		"a short freeze":     {slowdown: 1, froze: 2 * time.Second, playsOn: true},
	} {
		r := New(Config{})
		for id := range PlayerID(2) {
			endpoint := Endpoint{Hosted: true, Tunnel: true}
			r.Join(0, Player{ID: id + 1, Name: proto.Name(rune('a' + id)), Kind: proto.Person, Level: 2, Connected: true, Endpoint: endpoint}, false)
		}
		r.Handle(0, 1, proto.Start)
		r.Step(0, 1)
		track := proto.Track{Chunk: replay.NewChunk(0, nil)}
		r.Handle(firstPieceDelay, 1, track)
		r.Step(firstPieceDelay, test.slowdown)
		if test.froze > 0 {
			r.HostFroze(test.froze)
		}
		if r.Handle(firstPieceDelay+5*time.Second, 1, track); r.Playing(1) != test.playsOn {
			t.Errorf("%s: after a delay of 5 s, playing is %t", name, r.Playing(1))
		}
	}
}
