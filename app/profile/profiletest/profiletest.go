package profiletest

import (
	"errors"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// Run tests one kind of profile, of which fresh makes an empty one.
func Run(t *testing.T, fresh func(*testing.T) profile.Profile) {
	t.Helper()
	t.Run("keeps settings", func(t *testing.T) { keepsSettings(t, fresh(t)) })
	t.Run("tells bests", func(t *testing.T) { tellsBests(t, fresh(t)) })
	t.Run("keeps the newest and the bests", func(t *testing.T) { keepsNewestAndBests(t, fresh(t)) })
	t.Run("gives the splits of a best", func(t *testing.T) { givesSplits(t, fresh(t)) })
	t.Run("keeps a zen game", func(t *testing.T) { keepsZen(t, fresh(t)) })
}

// Custom is settings that differ from the defaults in every way that version 1 can store.
func Custom() profile.Settings {
	keys := profile.Vim.Keys()
	keys[profile.Hold] = []string{"ctrl+shift+é", `"`}
	return profile.Settings{
		Name: `Mr "猫" \o/`, Theme: profile.Pastel, Keys: keys, Bots: 7, BotLevel: 4, Alerts: true,
		Handling: engine.Handling{Delay: 90 * time.Millisecond, SoftDrop: 5 * time.Millisecond},
		Recent:   []string{"ssh://example.org", "[::1]:4241"},
	}
}

// Record records a game, or ends the test.
func Record(tb testing.TB, p profile.Profile, game *replay.Replay) profile.Entry {
	tb.Helper()
	entry, err := p.Record(tb.Context(), game)
	if err != nil {
		tb.Fatal(err)
	}
	return entry
}

// WantSettings checks a profile's settings.
func WantSettings(t *testing.T, p profile.Profile, want profile.Settings) {
	t.Helper()
	if got, err := p.Settings(t.Context()); err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("Settings() = %+v, %v; want %+v", got, err, want)
	}
}

// WantHistory checks a profile's history, and that each game in it plays.
func WantHistory(t *testing.T, p profile.Profile, want ...profile.Entry) {
	t.Helper()
	got, err := p.History(t.Context())
	if err != nil || !slices.EqualFunc(got, want, func(a, b profile.Entry) bool { return a.ID == b.ID && a.Best == b.Best }) {
		t.Fatalf("History() = %+v, %v; want %+v", got, err, want)
	}
	for _, entry := range got {
		game, err := p.Replay(t.Context(), entry.ID)
		if err != nil {
			t.Fatal(err)
		}
		if played := game.Summary(); played.Stats != entry.Stats || played.Length != entry.Length || !played.Played.Equal(entry.Played) {
			t.Fatalf("%+v plays as %+v", entry, played)
		}
	}
}

func keepsSettings(t *testing.T, p profile.Profile) {
	WantSettings(t, p, profile.Defaults())
	saved := Custom()
	if err := p.SaveSettings(t.Context(), saved); err != nil {
		t.Fatal(err)
	}
	saved.Keys[profile.Left] = []string{"esc"}
	if p.SaveSettings(t.Context(), saved) == nil {
		t.Error("saved a reserved key")
	}
	impostor := Custom()
	impostor.Name = "bot:rex"
	if p.SaveSettings(t.Context(), impostor) == nil {
		t.Error("saved a reserved name")
	}
	WantSettings(t, p, Custom())
}

// MergesSettings tests two profiles that share their storage, which starts empty.
func MergesSettings(t *testing.T, first, second profile.Profile) {
	t.Helper()
	save := func(p profile.Profile, s profile.Settings) {
		t.Helper()
		if err := p.SaveSettings(t.Context(), s); err != nil {
			t.Fatal(err)
		}
	}
	one, two := profile.Defaults(), profile.Defaults()
	WantSettings(t, first, one)
	WantSettings(t, second, two)
	one.Name, one.Recent, one.Keys[profile.Hold] = "mia", []string{"a"}, []string{"v"}
	one.Handling.DASCut, one.Alerts, one.HintsDone, one.BotRules, one.BotLevel = time.Millisecond, false, true, engine.Modern2, bot.MaxLevel
	save(first, one)
	two.Theme, two.Recent, two.Keys[profile.Pause] = profile.Retro, []string{"b"}, []string{"f1"}
	save(second, two)
	one.Bots = 5
	save(first, one)

	one.Theme, one.Recent, one.Keys[profile.Pause] = profile.Retro, []string{"b", "a"}, []string{"f1"}
	WantSettings(t, first, one)

	// When both give one key to different controls, the later choice stands.
	two.Keys[profile.Retry] = []string{"v"}
	save(second, two)
	one.Keys = two.Keys
	WantSettings(t, first, one)
}

func tellsBests(t *testing.T, p profile.Profile) {
	var got []bool
	for _, game := range []*replay.Replay{
		Idle(0), Sprint(1, 500), Sprint(2, 500), Sprint(3, 600), Sprint(4, 499),
		ShortMarathon(5, 100), Marathon(6, 700), ShortMarathon(7, 50), Marathon(8, 600),
	} {
		got = append(got, Record(t, p, game).Best)
	}
	if want := []bool{false, true, false, false, true, true, true, false, true}; !slices.Equal(got, want) {
		t.Errorf("bests = %v, want %v", got, want)
	}
}

func keepsNewestAndBests(t *testing.T, p profile.Profile) {
	beaten, best, slow := Record(t, p, Sprint(0, 500)), Record(t, p, Sprint(1, 400)), Record(t, p, Sprint(2, 450))
	want := []profile.Entry{best, beaten}
	for minute := range 100 {
		want = slices.Insert(want, 0, Record(t, p, Idle(3+minute)))
	}
	WantHistory(t, p, want...)
	for _, id := range []string{slow.ID, "", "../" + best.ID, "\xff"} {
		if _, err := p.Replay(t.Context(), id); !errors.Is(err, profile.ErrNoReplay) {
			t.Errorf("Replay(%q): %v", id, err)
		}
	}
	progress, err := p.Progress(t.Context(), engine.Sprint)
	if err != nil || !slices.EqualFunc(progress, []profile.Entry{beaten, best, slow}, func(p profile.ProgressPoint, e profile.Entry) bool {
		return p.Played.Equal(e.Played) && p.Length == e.Length && p.Pieces == e.Stats.Pieces && p.Lines == e.Stats.Lines
	}) {
		t.Errorf("Progress() = %+v, %v", progress, err)
	}
}

func givesSplits(t *testing.T, p profile.Profile) {
	if best, err := p.Best(t.Context(), engine.Sprint); err != nil || best.Found {
		t.Errorf("before any game, Best() = %+v, %v", best, err)
	}
	Record(t, p, Sprint(0, 500))
	want := Record(t, p, Sprint(1, 400)).Length
	Record(t, p, Sprint(2, 450))
	best, err := p.Best(t.Context(), engine.Sprint)
	if err != nil || best.Summary.Length != want || len(best.Splits) != 4 || best.Splits[3] != want.Milliseconds() {
		t.Errorf("Best() = %+v, %v", best, err)
	}
}

func keepsZen(t *testing.T, p profile.Profile) {
	want := func(want profile.ZenGame) {
		t.Helper()
		if got, err := p.Zen(t.Context()); err != nil || !slices.Equal(got, want) {
			t.Fatalf("Zen() = %x, %v; want %x", got, err, want)
		}
	}
	want(nil)
	game := engine.New(engine.Setup{Mode: engine.Zen, PieceSeed: 7})
	game.Press(engine.HardDrop)
	saved, err := profile.NewZenGame(game.Position())
	if setup, ok := saved.Setup(); err != nil || !ok || setup.Start != game.Position() {
		t.Fatalf("the game is saved as %x, %v", saved, err)
	}
	for _, next := range []profile.ZenGame{saved, nil} {
		if err := p.SaveZen(t.Context(), next); err != nil {
			t.Fatal(err)
		}
		if p.SaveZen(t.Context(), profile.ZenGame("junk")) == nil {
			t.Error("saved junk")
		}
		want(next)
	}
}
