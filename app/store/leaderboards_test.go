package store

import (
	"errors"
	"fmt"
	"net/netip"
	"regexp"
	"strings"
	"testing"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/profile/profiletest"
	"github.com/lolgrid/lolgrid/engine/replay"
)

func TestLeaderboardsShowEachAccountsBest(t *testing.T) {
	s := openNew(t)
	a, b := login(t, s, "a"), login(t, s, "b")
	must(t, a.SaveSettings(t.Context(), named(profiletest.Player)))
	profiletest.Record(t, a, profiletest.Sprint(0, 600))
	profiletest.Record(t, b, profiletest.Sprint(1, 500))
	profiletest.Record(t, a, profiletest.Sprint(2, 400))
	private := profiletest.Record(t, a, profiletest.Sprint(3, 700))
	profiletest.Record(t, a, profiletest.ShortMarathon(4, 100))
	profiletest.Record(t, b, profiletest.Marathon(5, 900))

	wantLeaders(t, s, engine.Marathon, "~tabby", "tabby")
	for i, rank := range wantLeaders(t, s, engine.Sprint, "tabby", "~tabby") {
		game, err := s.Leaderboards().Replay(t.Context(), rank.ReplayID)
		must(t, err)
		if want := profiletest.Sprint(0, 400+100*i).Length; game.Length != want || rank.Summary.Length != want || game.Name != string(rank.Name) {
			t.Errorf("%+v has the replay %s by %s", rank, game.Length, game.Name)
		}
	}
	for _, replay := range []func(string) error{
		func(id string) error { _, err := s.Leaderboards().Replay(t.Context(), id); return err },
		func(id string) error { _, err := b.Replay(t.Context(), id); return err },
	} {
		if err := replay(private.ID); !errors.Is(err, profile.ErrNoReplay) {
			t.Errorf("someone else's replay gave %v", err)
		}
	}
}

func TestBans(t *testing.T) {
	open := newDatabase(t)
	s := open()
	troll, alias := login(t, s, "troll"), login(t, s, "alias")
	id := troll.ID()
	link(t, troll, alias)
	must(t, s.Ban(t.Context(), record.Ban{Name: "Troll", Account: id}))
	must(t, s.Ban(t.Context(), record.Ban{Name: "troll", Network: netip.MustParsePrefix("192.0.2.0/24")}))
	wantError(t, s.Ban(t.Context(), record.Ban{Name: "nobody"}), "neither")
	must(t, s.Close())

	s = open()
	inside, outside := netip.MustParseAddr("::ffff:192.0.2.7"), netip.MustParseAddr("198.51.100.1")
	if !s.Banned(alias.ID(), outside) || !s.Banned(0, inside) || s.Banned(0, outside) {
		t.Error("the bans did not last, or caught a guest")
	}
	must(t, s.Unban(t.Context(), "TROLL"))
	if s.Banned(alias.ID(), inside) {
		t.Error("a ban was not lifted")
	}
	wantError(t, s.Unban(t.Context(), "troll"), "nobody called")
}

func TestABanStopsASessionThatHasBegun(t *testing.T) {
	s := openNew(t)
	a := login(t, s, "a")
	must(t, s.Ban(t.Context(), record.Ban{Name: "a", Account: a.ID()}))
	wantError(t, a.SaveSettings(t.Context(), named("rude")), "banned")
	_, err := a.Record(t.Context(), &replay.Replay{})
	wantError(t, err, "banned")
	must(t, a.Delete(t.Context()))
}

func TestPausedAndImpossibleGamesDoNotRank(t *testing.T) {
	s := openNew(t)
	a := login(t, s, "a")
	paused, scripted := profiletest.Sprint(0, 100), profiletest.Sprint(1, 135)
	paused.Paused = true
	scripted.Length = scripted.Inputs[0].At
	for i := range scripted.Inputs {
		scripted.Inputs[i].At = scripted.Length
	}
	for reason, game := range map[string]*replay.Replay{"paused": paused, "10 pieces a second": scripted} {
		if entry := profiletest.Record(t, a, game); entry.Best || !entry.Finished || !strings.Contains(entry.Unranked, reason) {
			t.Errorf("%s: %+v", reason, entry)
		}
	}
	wantLeaders(t, s, engine.Sprint)
	if history, err := a.History(t.Context()); err != nil || history[0].Unranked == "" {
		t.Errorf("History() = %+v, %v", history, err)
	}
	profiletest.Record(t, a, profiletest.Sprint(2, 900))
	wantLeaders(t, s, engine.Sprint, "~tabby")
	wantProgress(t, a, engine.Sprint)
}

func TestABanTakesRowsOffTheBoardsUntilItIsLifted(t *testing.T) {
	s := openNew(t)
	troll := login(t, s, "troll")
	best := profiletest.Record(t, troll, profiletest.Sprint(0, 100))
	wantLeaders(t, s, engine.Sprint, "~tabby")
	_, err := s.AccountOf(t.Context(), "tabby")
	wantError(t, err, "nobody")
	id, err := s.AccountOf(t.Context(), "~Tabby")
	must(t, err)

	must(t, s.Ban(t.Context(), record.Ban{Name: "~tabby", Account: id}))
	wantLeaders(t, s, engine.Sprint)
	_, err = s.Leaderboards().Replay(t.Context(), best.ID)
	wantError(t, err, "no longer kept")
	must(t, s.Unban(t.Context(), "~tabby"))
	wantLeaders(t, s, engine.Sprint, "~tabby")
}

func TestStrikeTellsNamesakesApart(t *testing.T) {
	s := openNew(t)
	cheat, honest, sprints := login(t, s, "cheat"), login(t, s, "honest"), record.Board{Mode: engine.Sprint}
	profiletest.Record(t, cheat, profiletest.Sprint(0, 100))
	profiletest.Record(t, cheat, profiletest.Marathon(1, 100))
	kept := profiletest.Record(t, honest, profiletest.Sprint(2, 900))
	wantError(t, s.Strike(t.Context(), sprints, "rex"), "nobody called")
	wantError(t, s.Strike(t.Context(), record.Board{Mode: engine.Classic}, "rex"), "no leaderboard")
	err := s.Strike(t.Context(), sprints, "~tabby")
	wantError(t, err, "several players")

	must(t, s.Strike(t.Context(), sprints, proto.Name(regexp.MustCompile(`~tabby#\w+`).FindString(err.Error()))))
	if wantLeaders(t, s, engine.Sprint, "~tabby")[0].ReplayID != kept.ID {
		t.Error("the wrong row was struck")
	}
	wantLeaders(t, s, engine.Marathon, "~tabby")
	if !profiletest.Record(t, cheat, profiletest.Sprint(3, 800)).Best {
		t.Error("a struck game still stands in the way")
	}
}

func TestAStruckBestLeavesItsOwnersProgress(t *testing.T) {
	s := openNew(t)
	a := login(t, s, "a")
	profiletest.Record(t, a, profiletest.Sprint(0, 200))
	honest := profiletest.Record(t, a, profiletest.Sprint(1, 900))
	_, err := a.RecordResult(t.Context(), profiletest.Sprint(2, 100))
	must(t, err)
	must(t, s.Strike(t.Context(), record.Board{Mode: engine.Sprint}, "~tabby"))
	if points, err := a.Progress(t.Context(), engine.Sprint); err != nil || len(points) != 1 || points[0].Length != honest.Length {
		t.Errorf("Progress() = %+v, %v", points, err)
	}
}

func TestEqualRatingsHaveOneOrder(t *testing.T) {
	s := openNew(t)
	for _, id := range []int{2, 3, 1} {
		execute(t, s, `INSERT INTO accounts (id) VALUES ($1)`, id)
		execute(t, s, `INSERT INTO ratings VALUES ($1, $2, 25, 1, 1000, 20, 20)`, id, fmt.Sprint("p", id))
	}
	wantRatings(t, s, "~p1", "~p2", "~p3")
}
