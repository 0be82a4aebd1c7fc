package engine

import (
	"strings"
	"testing"
	"time"
)

func TestEveryModeIsFoundByItsNameAndWireWord(t *testing.T) {
	for _, mode := range Modes() {
		info := mode.Info()
		byName, found := ModeByName(strings.ToUpper(info.Name))
		want(t, info.Name+" by name", found && byName == mode, info.Offered)
		byWire, found := ModeByWire(info.Wire)
		want(t, info.Name+" by wire word", found && byWire == mode, !mode.Solo())
		if info.Title == "" || info.Description == "" || info.Leaderboard && !info.Ranked {
			t.Errorf("incomplete row: %+v", info)
		}
	}
	mode, _ := ModeByName("sprint40")
	want(t, "a group and its goal", mode, Sprint)
	for _, name := range []string{"", "0", "sprint41", "marathon0"} {
		_, found := ModeByName(name)
		want(t, "found "+name, found, false)
	}
}

func TestWhichGameIsBetter(t *testing.T) {
	sprint := func(length time.Duration, finished bool) Result {
		return Result{Mode: Sprint, Finished: finished, Length: length, Stats: Stats{Lines: 39}}
	}
	marathon := func(lines int, length time.Duration) Result {
		return Result{Mode: Marathon, Length: length, Stats: Stats{Lines: lines}}
	}
	for _, bestFirst := range [][]Result{
		{sprint(50*ms, true), sprint(51*ms, true), sprint(ms, false)},
		{marathon(9, 90*ms), marathon(8, 10*ms), marathon(8, 11*ms), marathon(0, ms)},
	} {
		for i, a := range bestFirst {
			want(t, "ranked", a.Ranked(), i < len(bestFirst)-1)
			for j, b := range bestFirst {
				want(t, "beats", a.Beats(b), i < j)
			}
		}
	}
	want(t, "a ring game ranks", Result{Mode: Classic, Stats: Stats{Lines: 9}}.Ranked(), false)
}
