package replay

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/engine"
)

func TestFiguresOfAGameWorkedOutByHand(t *testing.T) {
	// The first piece goes left and back, which is two keys too many. The second is held to the wall.
	r := &Replay{Track: Track{
		Name:   "ann",
		Setup:  engine.Setup{PieceSeed: 1},
		Length: time.Second,
		Inputs: []Input{
			{Action: engine.Left}, {Action: engine.Right}, {Action: engine.HardDrop},
			{Action: engine.Left}, {Action: engine.WallLeft | engine.Repeated}, {Action: engine.HardDrop},
			{Penalty: 1, From: Nobody},
		},
	}}
	r.Added = 5 * ms
	line, err := json.Marshal(r.Figures()[0])
	if err != nil {
		t.Fatal(err)
	}
	var got map[string]json.RawMessage
	if err := json.Unmarshal(line, &got); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"name": `"ann"`, "mode": `"classic"`, "ms": "1005", "pieces": "2", "lines": "0",
		"sent": "0", "pps": "2", "apm": "0", "kpp": "2.5", "faults": "2", "owner": "true", "keys_exact": "true",
	} {
		if string(got[name]) != want {
			t.Errorf("%s is %s, want %s", name, got[name], want)
		}
	}
}

func TestFiguresCreditKnockOuts(t *testing.T) {
	all := sample().Figures()
	if owner, rex := all[1], all[2]; !owner.Owner || owner.KnockOuts != 1 || rex.Owner || rex.KnockedOutBy != owner.Name {
		t.Errorf("got %+v", all)
	}
}

func TestASeatWithNoBoardHasTheGamesMode(t *testing.T) {
	game := Replay{Track: Track{Setup: engine.Setup{Mode: engine.Modern2, PieceSeed: 1}}, Others: []Track{{Standing: Standing{Untracked: true}}}}
	if got := game.Figures()[1].Mode; got != "modern" {
		t.Errorf("the mode is %q", got)
	}
}

func TestKeysAreNotExactWithoutMarkedRepeats(t *testing.T) {
	track := Track{Length: time.Second, Inputs: []Input{{Action: engine.Left}, {Action: engine.Left}, {Action: engine.HardDrop}}}
	if track.Figures().KeysExact {
		t.Error("the second press may have been a repeat")
	}
}
