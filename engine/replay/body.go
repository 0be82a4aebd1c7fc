package replay

import (
	"fmt"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

// Limits far above real play, which bound the memory and time that any file can cost.
const (
	maxInputs   = 1_000_000 // of all tracks together: over a day at ten keys a second
	maxLength   = 7 * 24 * time.Hour
	maxPenalty  = 1 << 16
	maxTextSize = 255
)

var (
	errTooManyInputs = fmt.Errorf("%w: it has over %d inputs", errTooLarge, maxInputs)
	errTooLong       = fmt.Errorf("%w: it lasts over a week", errTooLarge)
	errIncomplete    = fmt.Errorf("%w: part of it cannot be decoded", errInvalid)
	errNoOwner       = fmt.Errorf("%w: its owner has no board", errInvalid)
)

// A body of version 2 is a gameHead, the id, and then the tracks by seat.
type gameHead struct {
	Played int64 // Unix milliseconds
	Paused bool
	Tracks uint8
	Owner  uint8
}

// A track is a trackHead and three fields: the name, the setup and the inputs.
type trackHead struct {
	Length, Added       uint32 // milliseconds
	Won, Bot, Untracked bool
	Team, Place         uint8
	KnockedOutBy        int8
}

func (r *Replay) encode() ([]byte, error) {
	tracks := r.Tracks()
	body := appendHead(nil, gameHead{
		Played: r.Played.UnixMilli(),
		Paused: r.Paused,
		Tracks: uint8(len(tracks)),
		Owner:  uint8(r.Seat),
	})
	body = appendField(body, []byte(r.ID))
	for _, t := range tracks {
		setup, err := t.Setup.MarshalBinary()
		if err != nil {
			return nil, err
		}
		body = appendHead(body, trackHead{
			Length:       uint32(t.Length.Milliseconds()),
			Added:        uint32(t.Added.Milliseconds()),
			Won:          t.Won,
			Bot:          t.Bot,
			Untracked:    t.Untracked,
			Team:         uint8(t.Team),
			Place:        uint8(t.Place),
			KnockedOutBy: int8(t.KnockedOutBy),
		})
		body = appendField(body, []byte(shorten(t.Name)))
		body = appendField(body, setup)
		body = appendField(body, appendInputs(nil, t.Inputs))
	}
	return body, nil
}

// shorten cuts a name that is too long, between two characters.
func shorten(name string) string {
	return strings.ToValidUTF8(name[:min(len(name), maxTextSize)], "")
}

func decodeV2(body []byte) (*Replay, error) {
	r := reader{data: body}
	head := readHead[gameHead](&r)
	replay := &Replay{ID: string(r.field()), Played: time.UnixMilli(head.Played), Paused: head.Paused}
	var tracks []Track
	inputsLeft := maxInputs
	for range head.Tracks {
		t, err := decodeTrack(&r, inputsLeft)
		if err != nil {
			return nil, err
		}
		tracks, inputsLeft = append(tracks, t), inputsLeft-len(t.Inputs)
	}
	switch {
	case r.failed || len(r.data) > 0:
		return nil, errIncomplete
	case head.Owner >= head.Tracks:
		return nil, errNoOwner
	}
	replay.SetTracks(tracks, int(head.Owner))
	return replay, nil
}

func decodeTrack(r *reader, inputLimit int) (t Track, err error) {
	head := readHead[trackHead](r)
	name, setup, inputs := r.field(), r.field(), r.field()
	if r.failed {
		return Track{}, errIncomplete
	}
	t = Track{
		Name:   shorten(string(name)),
		Won:    head.Won,
		Length: time.Duration(head.Length) * time.Millisecond,
		Standing: Standing{
			Bot:          head.Bot,
			Untracked:    head.Untracked,
			Team:         int(head.Team),
			Place:        int(head.Place),
			KnockedOutBy: int(head.KnockedOutBy),
			Added:        time.Duration(head.Added) * time.Millisecond,
		},
	}
	if err := t.Setup.UnmarshalBinary(setup); err != nil {
		return Track{}, fmt.Errorf("%w: %w", errInvalid, err)
	}
	t.Inputs, err = inputsV2.decode(nil, inputs, inputLimit)
	return t, err
}

// A body of version 1 has one board: a headV1, the name, and then the inputs.
type headV1 struct {
	Mode      engine.Mode
	PieceSeed int64
	HoleSeed  uint64
	Played    int64  // Unix milliseconds
	Length    uint32 // milliseconds
	Won       bool
	NameSize  uint8
}

func decodeV1(body []byte) (*Replay, error) {
	r := reader{data: body}
	head := readHead[headV1](&r)
	name := r.take(int(head.NameSize))
	if r.failed {
		return nil, errIncomplete
	}
	if head.Mode > engine.Marathon {
		return nil, fmt.Errorf("%w: its format has no mode %d", errInvalid, head.Mode)
	}
	inputs, err := inputsV1.decode(nil, r.data, maxInputs)
	if err != nil {
		return nil, err
	}
	return &Replay{Played: time.UnixMilli(head.Played), Track: Track{
		Setup:    engine.Setup{Mode: head.Mode, PieceSeed: int(head.PieceSeed), HoleSeed: head.HoleSeed},
		Name:     string(name),
		Won:      head.Won,
		Length:   time.Duration(head.Length) * time.Millisecond,
		Inputs:   inputs,
		Standing: Standing{KnockedOutBy: Nobody},
	}}, nil
}
