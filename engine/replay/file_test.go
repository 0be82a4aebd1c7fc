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
	return &Replay{Played: time.UnixMilli(1294704000123), ID: "game 1", Paused: true, Seat: 1, Others: []Track{
		{Name: "2011", Standing: Standing{Untracked: true, Team: 2, Place: 3}},
		{
			Setup:    engine.Setup{PieceSeed: 7, Handicap: 50},
			Name:     "rex",
			Length:   2 * time.Minute,
			Inputs:   []Input{{At: ms, Penalty: 2, From: 1}},
			Standing: Standing{Bot: true, Team: 1, Place: 2, KnockedOutBy: 1},
		},
	}, Track: Track{
		Setup:  engine.Setup{Mode: engine.Modern, PieceSeed: 42, HoleSeed: math.MaxUint64},
		Name:   "猫",
		Won:    true,
		Length: time.Minute,
		Inputs: []Input{
			{At: 0, Action: engine.Hold},
			{At: 5 * ms, Penalty: 999, From: 2},
			{At: 6 * ms, Penalty: 1, From: Nobody},
			{At: time.Minute, Action: engine.Left | engine.Repeated},
		},
		Standing: Standing{Team: 2, Place: 1, KnockedOutBy: Nobody, Added: 7 * ms},
	}}
}

func bodyOf(tb testing.TB, r *Replay) []byte {
	tb.Helper()
	body, err := r.encode()
	if err != nil {
		tb.Fatal(err)
	}
	return body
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
	if got := roundTrip(t, &Replay{Track: Track{Name: strings.Repeat("é", 1000)}}).Name; got != strings.Repeat("é", 127) {
		t.Errorf("name %q", got)
	}
}

func TestTenHoursOfFastPlayFit(t *testing.T) {
	r := &Replay{Track: Track{Length: 10 * time.Hour}}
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
	empty := bodyOf(t, new(Replay))
	withInputs := func(inputs ...byte) []byte {
		return wrap(version, appendField(slices.Clone(empty[:len(empty)-1]), inputs))
	}
	withByte := func(at int, to byte) []byte {
		body := slices.Clone(empty)
		body[at] = to
		return wrap(version, body)
	}
	const penaltyCode = 31
	ownerAt := binary.Size(gameHead{}) - 1
	modeAt := binary.Size(gameHead{}) + 1 + binary.Size(trackHead{}) + 2

	for name, c := range map[string]struct {
		file []byte
		want error
	}{
		"empty":                 {nil, errNotReplay},
		"text":                  {[]byte("hai"), errNotReplay},
		"newer":                 {changed(len(magic), version+1), errNewer},
		"changed byte":          {changed(headerSize+3, 0xff), errChecksum},
		"huge size":             {changed(len(magic)+1, 0xff), errTooLarge},
		"trailing data":         {append(slices.Clone(good), 0), errInvalid},
		"no head":               {wrap(version, nil), errInvalid},
		"no head, version 1":    {wrap(1, nil), errInvalid},
		"later mode, version 1": {wrap(1, append([]byte{byte(engine.Ultra)}, make([]byte, 30)...)), errInvalid},
		"no owner":              {withByte(ownerAt, 1), errNoOwner},
		"missing track":         {withByte(ownerAt-1, 2), errIncomplete},
		"no sender":             {withInputs(penaltyCode, 1), errInvalid},
		"impossible sender":     {withInputs(penaltyCode, 1, MaxSeats), errInvalid},
		"unknown mode":          {withByte(modeAt, 200), errInvalid},
		"unknown key":           {withInputs(30), errInvalid},
		"half an input":         {withInputs(0x80), errInvalid},
		"penalty of nothing":    {withInputs(penaltyCode, 0, 0), errInvalid},
		"endless wait":          {withInputs(binary.AppendUvarint(nil, math.MaxUint64)...), errTooLarge},
		"too many inputs":       {withInputs(make([]byte, maxInputs+1)...), errTooLarge},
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
		"out of order":       {Track: Track{Inputs: []Input{{At: 2 * ms}, {At: ms}}}},
		"part of a ms":       {Track: Track{Inputs: []Input{{At: ms / 2}}}},
		"huge penalty":       {Track: Track{Inputs: []Input{{Penalty: maxPenalty + 1}}}},
		"longer than a week": {Track: Track{Length: maxLength + ms}},
		"too many boards":    {Others: make([]Track, MaxSeats)},
		"a ring of sprints":  {Others: []Track{{Setup: engine.Setup{Mode: engine.Sprint}}}},
		"no such owner":      {Seat: 1},
		"a rival's bad key":  {Others: []Track{{Inputs: []Input{{Action: 30}}}}},
		"negative length":    {Track: Track{Length: -ms}},
	} {
		if _, err := r.MarshalBinary(); err == nil {
			t.Errorf("%s: no error", name)
		}
	}
}

// FuzzBody wraps each body itself, since a fuzzer would never get past the checksum.
func FuzzBody(f *testing.F) {
	f.Add(byte(version), bodyOf(f, sample()))
	f.Add(byte(1), make([]byte, 40))
	f.Fuzz(func(t *testing.T, version byte, body []byte) {
		r, err := Read(bytes.NewReader(wrap(version, body)))
		if err != nil {
			return
		}
		if first, second := r.Summary(), roundTrip(t, r).Summary(); first.Stats != second.Stats {
			t.Errorf("%+v became %+v", first, second)
		}
	})
}
