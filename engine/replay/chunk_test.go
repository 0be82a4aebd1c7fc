package replay

import (
	"encoding/base64"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

func TestTheLargestChunkFitsALine(t *testing.T) {
	inputs := make([]Input, MaxChunkInputs)
	for i := range inputs {
		inputs[i] = Input{At: maxLength / MaxChunkInputs * time.Duration(i+1), Penalty: maxPenalty, From: MaxSeats - 1}
	}
	clock, got, err := NewChunk(maxLength, inputs).Decode(nil)
	if err != nil || clock != maxLength || !slices.Equal(got, inputs) {
		t.Errorf("got %v, %+v, %v", clock, got, err)
	}
	if size := base64.StdEncoding.EncodedLen(MaxChunkSize); size > 1024-64 {
		t.Errorf("a chunk may take %d bytes of a line", size)
	}
}

func TestBadChunksAreRefused(t *testing.T) {
	for name, chunk := range map[string]Chunk{
		"empty":               nil,
		"after its clock":     NewChunk(ms, []Input{{At: 2 * ms}}),
		"unknown key":         NewChunk(0, []Input{{Action: 30}}),
		"unknown sender":      NewChunk(0, []Input{{Penalty: 1, From: MaxSeats}}),
		"too many inputs":     NewChunk(0, make([]Input, MaxChunkInputs+1)),
		"a clock past a week": NewChunk(maxLength+ms, nil),
		"half an input":       append(NewChunk(0, nil), 0x80),
	} {
		if _, _, err := chunk.Decode(nil); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

func TestAFollowerEndsOnTheGameThatWasPlayed(t *testing.T) {
	played := botGame(t, time.Minute)
	follower := NewFollower(played.Setup)
	for inputs := range slices.Chunk(played.Inputs, 7) {
		if err := follower.Play(NewChunk(inputs[len(inputs)-1].At, inputs)); err != nil {
			t.Fatal(err)
		}
	}
	for _, old := range []Chunk{NewChunk(time.Second, nil), NewChunk(time.Hour, []Input{{At: time.Second}})} {
		if follower.Play(old) == nil {
			t.Error("a chunk out of order was played")
		}
	}
	if *follower.Game() != played.game {
		t.Errorf("got\n%swant\n%s", describe(follower.Game()), describe(&played.game))
	}
}

func FuzzChunk(f *testing.F) {
	f.Add([]byte(NewChunk(time.Minute, sample().Inputs)))
	f.Fuzz(func(t *testing.T, data []byte) {
		clock, inputs, err := Chunk(data).Decode(nil)
		if err != nil {
			return
		}
		clockAgain, inputsAgain, err := NewChunk(clock, inputs).Decode(nil)
		if err != nil || clockAgain != clock || !slices.Equal(inputsAgain, inputs) {
			t.Errorf("%v %+v became %v %+v, %v", clock, inputs, clockAgain, inputsAgain, err)
		}
		if err := NewFollower(engine.Setup{}).Play(data); err != nil {
			t.Error(err)
		}
	})
}
