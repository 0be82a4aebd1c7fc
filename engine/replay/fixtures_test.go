package replay

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
)

// If these fail, the rules or the format changed, and people's saved games with them.
// Keep these files as they are, and make a new version.
func TestVersion1FilesStillPlay(t *testing.T) {
	for _, name := range []string{"classic", "modern", "sprint", "marathon"} {
		r, want := fixture(t, "v1-"+name)
		playback := NewPlayback(r.Track)
		playback.Seek(r.Length)
		if got := describe(playback.Game()); got != want {
			t.Errorf("got\n%swant\n%s", got, want)
		}
		if s := r.Summary(); s.Name != "ceiling cat" || s.Played.UTC().Year() != 2011 || s.Finished != (name == "sprint") {
			t.Errorf("%s: summary %+v", name, s)
		}
		if saved := roundTrip(t, r); !reflect.DeepEqual(saved, r) {
			t.Errorf("%s changes when it is saved again", name)
		}
	}
}

func TestVersion2FilesStillPlay(t *testing.T) {
	for _, name := range []string{"teams", "cheese", "ultra", "daily", "zen"} {
		r, want := fixture(t, "v2-"+name)
		if got := describeReplay(r); got != want {
			t.Errorf("%s: got\n%swant\n%s", name, got, want)
		}
	}
}

// fixture returns a stored replay, and the text that it must end on.
func fixture(t *testing.T, name string) (*Replay, string) {
	t.Helper()
	file, err := os.ReadFile(filepath.Join("testdata", name+".replay"))
	if err != nil {
		t.Fatal(err)
	}
	r, err := Read(bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	want, err := os.ReadFile(filepath.Join("testdata", name+".txt"))
	if err != nil {
		t.Fatal(err)
	}
	return r, string(want)
}

func describeReplay(r *Replay) string {
	var text strings.Builder
	fmt.Fprintf(&text, "%s at %v, owner %d, paused %v, %d attacks\n", r.ID, r.Played.UTC(), r.Seat, r.Paused, len(r.Attacks()))
	for _, t := range r.Tracks() {
		playback := NewPlayback(t)
		playback.Seek(t.Length)
		game := playback.Game()
		fmt.Fprintf(&text, "\n%s: bot %v, team %d, place %d, won %v, knocked out by %d, added %v, dug %d, score %d\n%s",
			t.Name, t.Bot, t.Team, t.Place, t.Won, t.KnockedOutBy, t.Added, game.Stats().Dug, game.Stats().Score, describe(game))
	}
	return text.String()
}
