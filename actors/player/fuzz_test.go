package player_test

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

// A script is moves with a zero byte between them. A move's first byte says what
// happens, and the rest is what is said.
const (
	lobbySays byte = 1 + iota
	starboardSays
	callerSays
	newCallerSays
	lobbyCloses
	starboardCloses
	callerCloses
	timePasses
	processFreezes
	keyIsPressed
	personRetries
	moves
)

// phrasebook is every kind of message, sensible or not.
func phrasebook() []proto.Message {
	here, there := pair[0].Address, pair[1].Address
	return []proto.Message{
		proto.Pong, proto.NotIntroduced, proto.NameTaken, proto.StartSoon, proto.NotUnderstood, proto.GiveUp, proto.Ack, proto.Offer(1),
		proto.Welcome{Name: "a"}, proto.Chat{From: "b", Text: "hi"}, proto.Refusal{Reason: "no"}, proto.Seed(0),
		pair, pair[:1], pair[1:], proto.Roster{}, append(proto.Roster{{Name: "", Address: there}, pair[0]}, pair...),
		proto.Neighbours{Starboard: there, Larboard: there}, proto.Neighbours{Starboard: here, Larboard: here},
		proto.Neighbours{Starboard: there, Larboard: here},
		proto.Room{Name: "main", Master: "a", Rules: proto.Modern, Hosted: true}, proto.Room{Rules: proto.Classic},
		proto.Rooms{}, proto.Boards{{Name: "b"}},
		proto.Hello{Name: "b"}, proto.Hello{Name: "a"}, proto.Hello{}, proto.Greeting{Name: "b"}, proto.Greeting{Name: "z"},
		proto.Board("p........."), proto.Penalty(0), proto.Penalty(4), proto.Penalty(999), proto.Penalty(1000),
		proto.Lost{Side: proto.Starboard, Successor: there}, proto.Lost{Side: proto.Larboard, Successor: here},
	}
}

func randomScript(seed uint64) (script []byte) {
	random, phrases := rand.New(rand.NewPCG(seed, 0)), phrasebook()
	for range 60 {
		move := 1 + byte(random.IntN(int(moves)-1))
		if random.IntN(2) == 0 {
			move = 1 + byte(random.IntN(int(callerSays)))
		}
		text := phrases[random.IntN(len(phrases))].Append(nil)
		if random.IntN(10) == 0 {
			text[random.IntN(len(text))] = byte(random.Uint32())
		}
		script = append(append(append(script, move), text...), 0)
	}
	return script
}

func TestArbitraryBytes(t *testing.T) {
	for seed := range uint64(scaled(1000)) {
		if playScript(t, randomScript(seed)); t.Failed() {
			t.Fatalf("with the seed %d", seed)
		}
	}
}

func FuzzPlayer(f *testing.F) {
	for seed := range uint64(20) {
		f.Add(randomScript(seed))
	}
	f.Fuzz(playScript)
}

// playScript plays a script to a player in a duel. The player must not panic or spin,
// a peer must not cost it the lobby, and once all are silent it must come to rest.
func playScript(t *testing.T, script []byte) {
	d, newest := duel(proto.Room{}), caller
	for move := range bytes.SplitSeq(script, []byte{0}) {
		if len(move) == 0 {
			continue
		}
		d.effects = nil
		lobby, kind, text := d.lobby, move[0]%moves, move[1:]
		switch kind {
		case lobbySays:
			d.read(d.lobby, proto.FromLobby, text)
		case starboardSays:
			d.read(d.starboard, proto.FromPeer, text)
		case newCallerSays:
			newest--
			d.step(player.ServerMsg{Event: proto.Accepted{Listener: d.listener, Link: newest}})
			fallthrough
		case callerSays:
			d.read(newest, proto.FromPeer, text)
		case lobbyCloses, starboardCloses, callerCloses:
			link := []proto.LinkID{d.lobby, d.starboard, newest}[kind-lobbyCloses]
			d.step(player.ServerMsg{Event: proto.Closed{Link: link}})
		case timePasses:
			d.wait(time.Duration(len(text)%64) * 20 * time.Millisecond)
		case processFreezes:
			d.now = d.now.Add(time.Minute)
			d.step(player.Tick{})
		case keyIsPressed:
			d.step(player.Hold(engine.Action(len(text)) % (engine.Hold + 1)))
		case personRetries:
			d.step(player.Retry("a"))
		}
		for _, effect := range d.effects {
			if effect == (proto.Close{Link: lobby}) && kind >= starboardSays && kind <= newCallerSays {
				t.Errorf("a peer's %q cost the lobby", text)
			}
		}
		if !d.deadline.IsZero() && !d.deadline.After(d.now) {
			t.Fatalf("after %q the player asks to be woken at once", move)
		}
	}
	if d.wait(time.Hour); d.Round().Ring() == nil {
		d.step(player.Resign{})
	}
	if !d.Round().Over() || !d.deadline.IsZero() || !replays(d.Round()) {
		t.Errorf("at rest: over %t, deadline %v, replays %t", d.Round().Over(), d.deadline, replays(d.Round()))
	}
}

// read passes on the messages in the text. Bytes that make no sense end the link.
func (d *harness) read(link proto.LinkID, speaker proto.Speaker, text []byte) {
	for reader := proto.NewReader(bytes.NewReader(text), speaker); ; {
		message, err := reader.Read()
		if err != nil {
			if !errors.Is(err, io.EOF) {
				d.step(player.ServerMsg{Event: proto.Closed{Link: link, Err: err}})
			}
			return
		}
		d.hear(link, message)
	}
}

func TestAFloodOfPenaltiesIsBounded(t *testing.T) {
	d := duel(proto.Room{})
	for range 5000 {
		d.hear(caller, proto.Penalty(1))
	}
	if inputs := len(d.Round().Replay().Inputs); inputs != 1000 {
		t.Errorf("the record holds %d inputs", inputs)
	}
	if d.step(player.Tap(engine.HardDrop)); d.Round().Outcome() != ring.Lost || !replays(d.Round()) {
		t.Errorf("the outcome is %v, or the replay ends elsewhere", d.Round().Outcome())
	}
}

func TestAFloodOfKeysEndsTheGameWithARecordThatCanBeSaved(t *testing.T) {
	d := solo(engine.DefaultHandling)
	d.wait(player.Countdown)
	for range 1 << 17 {
		d.step(player.Tap(engine.Left))
		d.step(player.Tap(engine.Right))
	}
	if _, err := d.Round().Replay().MarshalBinary(); err != nil || !d.Round().Over() {
		t.Errorf("over: %t, saving: %v", d.Round().Over(), err)
	}
}
