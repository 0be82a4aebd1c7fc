package replay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

func sample() *Replay {
	return &Replay{
		Setup:  engine.Setup{Mode: engine.Modern, PieceSeed: 42, HoleSeed: math.MaxUint64},
		Name:   "猫",
		Played: time.UnixMilli(1294704000123),
		Won:    true,
		Length: time.Minute,
		Inputs: []Input{{At: 0, Action: engine.Hold}, {At: 5 * ms, Penalty: 999}, {At: time.Minute, Action: engine.Left}},
	}
}

func marshal(tb testing.TB, r *Replay) []byte {
	tb.Helper()
	file, err := r.MarshalBinary()
	if err != nil {
		tb.Fatal(err)
	}
	return file
}

func roundTrip(t *testing.T, r *Replay) *Replay {
	t.Helper()
	read, err := Read(bytes.NewReader(marshal(t, r)))
	if err != nil {
		t.Fatal(err)
	}
	return read
}

func TestEveryFieldIsKept(t *testing.T) {
	if got := roundTrip(t, sample()); !reflect.DeepEqual(got, sample()) {
		t.Errorf("got %+v, want %+v", got, sample())
	}
}

func TestALongNameIsCutBetweenCharacters(t *testing.T) {
	if got := roundTrip(t, &Replay{Name: strings.Repeat("é", 1000)}).Name; got != strings.Repeat("é", 127) {
		t.Errorf("name %q", got)
	}
}

func TestTenHoursOfFastPlayFit(t *testing.T) {
	r := &Replay{Length: 10 * time.Hour}
	for at := time.Duration(0); at < r.Length; at += 100 * ms {
		r.Inputs = append(r.Inputs, Input{At: at, Action: engine.TurnLeft})
	}
	if !slices.Equal(roundTrip(t, r).Inputs, r.Inputs) {
		t.Error("the inputs changed")
	}
}

func TestDamageIsNamed(t *testing.T) {
	good := marshal(t, sample())
	changed := func(at int, to byte) []byte {
		file := slices.Clone(good)
		file[at] = to
		return file
	}
	// These have a right checksum around a wrong body.
	withInputs := func(inputs ...byte) []byte { return seal(append(new(Replay).encode(), inputs...)) }

	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":              {nil, errNotReplay},
		"text":               {[]byte("hai"), errNotReplay},
		"newer":              {changed(len(magic), version+1), errNewer},
		"changed byte":       {changed(headerSize+3, 0xff), errChecksum},
		"huge size":          {changed(len(magic)+1, 0xff), errTooLarge},
		"trailing data":      {append(slices.Clone(good), 0), errInvalid},
		"no head":            {seal(nil), errInvalid},
		"unknown mode":       {seal((&Replay{Setup: engine.Setup{Mode: 9}}).encode()), errInvalid},
		"unknown key":        {withInputs(14), errInvalid},
		"half an input":      {withInputs(0x80), errInvalid},
		"penalty of nothing": {withInputs(penaltyCode, 0), errInvalid},
		"endless wait":       {withInputs(binary.AppendUvarint(nil, math.MaxUint64)...), errTooLarge},
		"too many inputs":    {withInputs(make([]byte, maxInputs+1)...), errTooLarge},
	} {
		if _, err := Read(bytes.NewReader(c.file)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %q, want %q", name, err, c.want)
		}
	}
	for i := 1; i < len(good); i++ {
		if _, err := Read(bytes.NewReader(good[:i])); !errors.Is(err, errCutShort) {
			t.Errorf("the first %d bytes: %v", i, err)
		}
		if _, err := Read(bytes.NewReader(changed(i, good[i]^1))); err == nil {
			t.Errorf("a change to byte %d went unnoticed", i)
		}
	}
}

func TestAnEndlessSourceIsRefused(t *testing.T) {
	if _, err := Read(rand.NewChaCha8([32]byte{})); !errors.Is(err, errNotReplay) {
		t.Errorf("got %v", err)
	}
}

func TestAFailedReadKeepsItsCause(t *testing.T) {
	if _, err := Read(iotest.ErrReader(io.ErrClosedPipe)); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func TestWhatCannotBeReadIsNotWritten(t *testing.T) {
	for name, r := range map[string]Replay{
		"out of order":       {Inputs: []Input{{At: 2 * ms}, {At: ms}}},
		"part of a ms":       {Inputs: []Input{{At: ms / 2}}},
		"huge penalty":       {Inputs: []Input{{Penalty: maxPenalty + 1}}},
		"longer than a week": {Length: maxLength + ms},
		"negative length":    {Length: -ms},
	} {
		if _, err := r.MarshalBinary(); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

// FuzzBody seals each body itself, since a fuzzer would never get past the checksum.
func FuzzBody(f *testing.F) {
	f.Add(sample().encode())
	f.Fuzz(func(t *testing.T, body []byte) {
		r, err := Read(bytes.NewReader(seal(body)))
		if err != nil {
			return
		}
		if first, second := r.Summary(), roundTrip(t, r).Summary(); first.Stats != second.Stats {
			t.Errorf("%+v became %+v", first, second)
		}
	})
}
