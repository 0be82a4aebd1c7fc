package main

import (
	"errors"
	"io"
	"strings"
	"testing"
	"time"
)

// history is two games in one room, the second during a fault.
func history() (*journal, *stored) {
	at := func(seconds int64) time.Time { return time.Unix(seconds, 0) }
	results := []savedResult{{"ann", "first", 10}, {"ann", "second", -6}}
	j := &journal{
		phases: []*phase{{fault: fault{name: "none"}}, {fault: fault{name: "sigterm"}, began: at(30)}},
		games:  map[string]*seenGame{"first": {"den", 4, at(0), at(20)}, "second": {"den", 4, at(25), at(45)}},
		saved:  results, ended: at(100),
	}
	return j, &stored{games: map[string]time.Time{"first": at(20), "second": at(45)}, results: results}
}

func TestEachCheckCanFail(t *testing.T) {
	if j, s := history(); j.check(*s) != nil {
		t.Fatal(j.check(*s))
	}
	for want, spoil := range map[string]func(*journal, *stored){
		"no result was shown":      func(j *journal, _ *stored) { j.saved = nil },
		"1 results were shown":     func(_ *journal, s *stored) { s.results = s.results[:1] },
		"2 results were shown":     func(j *journal, _ *stored) { j.saved = append(j.saved, j.saved...) },
		"counted a game twice":     func(_ *journal, s *stored) { s.miscounted++ },
		"nobody was dealt":         func(_ *journal, s *stored) { s.games["copy"] = s.games["first"] },
		"two owners":               func(j *journal, _ *stored) { j.games["first"].moved = j.games["second"].moved },
		"not stored in sigterm":    func(_ *journal, s *stored) { delete(s.games, "second") },
		"lost their score in none": func(j *journal, _ *stored) { j.phases[0].lostScores++ },
		"tracks were refused":      func(j *journal, _ *stored) { j.phases[1].abrupt, j.phases[1].failedTracks = true, 1 },
	} {
		j, s := history()
		spoil(j, s)
		if err := j.check(*s); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnAbruptFaultMayVoidAGame(t *testing.T) {
	j, s := history()
	j.phases[1].abrupt = true
	delete(s.games, "second")
	if err := j.check(*s); err != nil {
		t.Error(err)
	}
}

func TestAGameThatEndsAsThePlayersStopNeedNotHaveBeenSeen(t *testing.T) {
	j, s := history()
	s.games["last"] = j.ended.Add(time.Second)
	if err := j.check(*s); err != nil {
		t.Error(err)
	}
}

func TestARoomMustBeJoinedAgainInTime(t *testing.T) {
	if err := judgeRejoin([]time.Duration{0, rejoinTime}, make([]error, 2)); err != nil {
		t.Error(err)
	}
	late := judgeRejoin([]time.Duration{0, rejoinTime + time.Second}, make([]error, 2))
	refused := judgeRejoin(make([]time.Duration, 2), []error{nil, io.EOF})
	if !errors.Is(late, errSlowRejoin) || !errors.Is(refused, errSlowRejoin) {
		t.Errorf("a late room gave %v, and a refusal %v", late, refused)
	}
}
