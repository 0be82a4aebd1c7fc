package apptest

import (
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// RingReplay is a short ring that mia wins against a bot, a 2011 client and ann.
// Each board drops a piece a second, and ann sends mia four lines after five.
func RingReplay() *replay.Replay {
	turns := [][]engine.Action{
		{engine.Left, engine.WallLeft | engine.Repeated}, {engine.TurnRight, engine.WallRight}, {},
	}
	track := func(name string, seconds, place, knockedOutBy int) replay.Track {
		t := replay.Track{
			Name: name, Setup: engine.Setup{Mode: engine.Modern2, PieceSeed: place}, Won: place == 1,
			Length: time.Duration(seconds) * time.Second, Standing: replay.Standing{Place: place, KnockedOutBy: knockedOutBy},
		}
		for second := range seconds {
			at := time.Duration(second+1) * time.Second
			for _, action := range turns[second%len(turns)] {
				t.Inputs = append(t.Inputs, replay.Input{At: at, Action: action})
			}
			t.Inputs = append(t.Inputs, replay.Input{At: at, Action: engine.HardDrop})
			if t.Won && at == 5*time.Second {
				t.Inputs = append(t.Inputs, replay.Input{At: at, Penalty: 4, From: 3})
			}
		}
		return t
	}
	tracks := []replay.Track{track("mia", 12, 1, replay.Nobody), track("rex", 9, 3, 0), track("old", 7, 4, replay.Nobody), track("ann", 12, 2, 0)}
	tracks[1].Bot = true
	tracks[2].Untracked, tracks[2].Inputs = true, nil
	r := &replay.Replay{Played: time.Date(2011, time.May, 4, 12, 0, 0, 0, time.UTC)}
	r.SetTracks(tracks, 0)
	return r
}
