package replay

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
)

// The properties have a fixed seed, unless -rapid.seed gives another.
func init() { _ = flag.Set("rapid.seed", "2011") }

const ms = time.Millisecond

// recorder plays a game and notes its inputs.
type recorder struct {
	Replay

	game engine.Game
}

func newRecorder(setup engine.Setup) *recorder {
	return &recorder{Replay{Played: time.UnixMilli(1294704000000), Track: Track{Setup: setup, Name: "ceiling cat"}}, engine.New(setup)}
}

func (r *recorder) advance(to time.Duration) {
	for locked := true; locked; {
		_, locked = r.game.Advance(to)
	}
	r.Length = r.game.Now()
}

func (r *recorder) press(key engine.Action) {
	r.game.Press(key)
	r.Inputs = append(r.Inputs, Input{At: r.game.Now(), Action: key})
}

func (r *recorder) receive(lines int) {
	r.game.Receive(lines)
	r.Inputs = append(r.Inputs, Input{At: r.game.Now(), Penalty: lines})
}

// botGame records a bot's marathon, at two pieces a second.
func botGame(tb testing.TB, length time.Duration) *recorder {
	tb.Helper()
	r, player := newRecorder(engine.Setup{Mode: engine.Marathon, PieceSeed: 42}), bot.New(4, 2, 1)
	for r.Length < length {
		if r.game.State() != engine.Playing {
			tb.Fatalf("the bot lost after %v", r.Length)
		}
		r.advance(player.Deadline())
		for _, key := range player.Keys(&r.game) {
			r.press(key)
		}
	}
	return r
}

func TestAReplayEndsOnTheGameThatWasPlayed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := newRecorder(engine.Setup{
			Mode:      engine.Mode(rapid.IntRange(0, 3).Draw(t, "mode")),
			PieceSeed: rapid.Int().Draw(t, "pieces"),
			HoleSeed:  rapid.Uint64().Draw(t, "holes"),
		})
		player := bot.New(3, 0, 1)
		for range rapid.IntRange(0, 400).Draw(t, "steps") {
			r.advance(r.Length + time.Duration(rapid.IntRange(0, 700).Draw(t, "wait"))*ms)
			switch step := rapid.IntRange(0, 40).Draw(t, "step"); {
			case step < 25:
				for _, key := range player.Keys(&r.game) {
					r.press(key)
				}
			case step < 30:
				r.press(engine.Action(rapid.IntRange(0, int(engine.Hold)).Draw(t, "key")))
			case step == 30:
				r.receive(rapid.IntRange(1, 4).Draw(t, "lines"))
			}
		}

		file, err := r.MarshalBinary()
		if err != nil {
			t.Fatal(err)
		}
		read, err := Read(bytes.NewReader(file))
		if err != nil {
			t.Fatal(err)
		}
		playback := NewPlayback(read.Track)
		for _, at := range rapid.SliceOf(rapid.Int64Range(-1e9, int64(r.Length)+1e9)).Draw(t, "seeks") {
			playback.Seek(time.Duration(at))
		}
		playback.Seek(read.Length)
		if *playback.Game() != r.game {
			t.Fatalf("played\n%sbut the replay ends on\n%s", describe(&r.game), describe(playback.Game()))
		}
	})
}

func TestSeekingBackShowsTheSameMomentAgain(t *testing.T) {
	playback := NewPlayback(botGame(t, time.Minute).Track)
	playback.Seek(20 * time.Second)
	first := *playback.Game()
	playback.Seek(time.Hour)
	playback.Seek(20 * time.Second)
	if *playback.Game() != first || first.Stats().Pieces != 40 {
		t.Errorf("first\n%sthen\n%s", describe(&first), describe(playback.Game()))
	}
}

func describe(g *engine.Game) string {
	var text strings.Builder
	s := g.Stats()
	fmt.Fprintf(&text, "%v, state %d at %v\n", g.Mode(), g.State(), g.Now())
	fmt.Fprintf(&text, "{Pieces:%d Lines:%d Sent:%d Combo:%d Received:%d Cancelled:%d Landed:%d}\n",
		s.Pieces, s.Lines, s.Sent, s.Combo, s.Received, s.Cancelled, s.Landed)
	for _, row := range g.Board() {
		for _, cell := range row {
			text.WriteByte(".iszjltop"[cell])
		}
		text.WriteByte('\n')
	}
	return text.String()
}

func TestASummaryEndsWhenTheGameDoes(t *testing.T) {
	s := (&Replay{Track: Track{Setup: engine.Setup{Mode: engine.Sprint}, Length: maxLength}}).Summary()
	if s.Length > 5*time.Minute || s.Ranked() {
		t.Errorf("a week with no keys gives %+v", s)
	}
}

func TestBeats(t *testing.T) {
	sprint := func(length time.Duration, finished bool) Summary {
		return Summary{Mode: engine.Sprint, Length: length, Finished: finished}
	}
	marathon := func(length time.Duration, lines int) Summary {
		return Summary{Mode: engine.Marathon, Length: length, Stats: engine.Stats{Lines: lines}}
	}
	for _, bestFirst := range [][]Summary{
		{sprint(59_999*ms, true), sprint(time.Minute, true), sprint(time.Second, false)},
		{marathon(time.Hour, 11), marathon(time.Minute, 10), marathon(time.Hour, 10), marathon(time.Second, 0)},
	} {
		for i, a := range bestFirst {
			for j, b := range bestFirst {
				if a.Beats(b) != (i < j) {
					t.Errorf("%+v beats %+v: %v", a, b, a.Beats(b))
				}
			}
		}
	}
}

func TestASummaryReadsTheReleasedJSON(t *testing.T) {
	const stored = `{"Mode":2,"Name":"ann","Played":"2011-01-11T00:00:00Z","Won":true,"Paused":true,"Finished":true,` +
		`"Length":61000000000,"Stats":{"Pieces":1,"Lines":2,"Sent":3,"Combo":4,"Received":5,"Cancelled":6,"Landed":7}}`
	want := Summary{
		Mode: engine.Sprint, Name: "ann", Played: time.Date(2011, 1, 11, 0, 0, 0, 0, time.UTC),
		Won: true, Paused: true, Finished: true, Length: 61 * time.Second,
		Stats: engine.Stats{Pieces: 1, Lines: 2, Sent: 3, Combo: 4, Received: 5, Cancelled: 6, Landed: 7},
	}
	var got Summary
	if err := json.Unmarshal([]byte(stored), &got); err != nil || got != want {
		t.Errorf("got %+v, %v", got, err)
	}
}

func TestASummaryNamesOpponentsAndCountsAddedTime(t *testing.T) {
	r := sample()
	r.Length = time.Second
	if s := r.Summary(); s.Place != 1 || s.Players != 3 || s.Opponents != "rex" || s.Length != time.Second+r.Added {
		t.Errorf("got %+v", s)
	}
}

func TestAnotherOwnerHasTheSameGame(t *testing.T) {
	r := sample().For(2)
	if r.Name != "rex" || r.Seat != 2 || !reflect.DeepEqual(r.Tracks(), sample().Tracks()) {
		t.Errorf("got %+v", r)
	}
	if got := sample().Duration(); got != r.Length {
		t.Errorf("the game lasts %v", got)
	}
}

func TestRenamingTakesANameOutOfTheFile(t *testing.T) {
	for seat, track := range sample().Tracks() {
		r := sample()
		r.Rename(seat, "gone")
		if bytes.Contains(marshal(t, r), []byte(track.Name)) || roundTrip(t, r).Tracks()[seat].Name != "gone" {
			t.Errorf("seat %d: %+v", seat, r)
		}
	}
}

func TestAttacksSayWhoAttackedWhom(t *testing.T) {
	want := []Attack{{At: ms, From: 1, To: 2, Lines: 2}, {At: 5 * ms, From: 2, To: 1, Lines: 999}}
	if got := sample().Attacks(); !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestBetweenIncludesBothEnds(t *testing.T) {
	track := sample().Track
	if got := track.Between(5*ms, 6*ms); !slices.Equal(got, track.Inputs[1:3]) {
		t.Errorf("got %+v", got)
	}
	if got := track.Between(6*ms, 0); len(got) > 0 {
		t.Errorf("backwards: got %+v", got)
	}
}

// BenchmarkSeek times a seek in a ten-minute game: back, to just before the end.
func BenchmarkSeek(b *testing.B) {
	r := botGame(b, 10*time.Minute)
	file, err := r.MarshalBinary()
	if err != nil {
		b.Fatal(err)
	}
	playback := NewPlayback(r.Track)
	for b.Loop() {
		playback.Seek(r.Length)
		playback.Seek(r.Length - ms)
	}
	b.ReportMetric(float64(len(file)), "file-bytes")
}
