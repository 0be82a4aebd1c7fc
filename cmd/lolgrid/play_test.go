package main

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
)

func TestReplayAsJSONHasALineForEachBoard(t *testing.T) {
	var output bytes.Buffer
	root := newRoot()
	root.SetOut(&output)
	root.SetArgs([]string{"replay", "../../engine/replay/testdata/v2-teams.replay", "--json"})
	if err := root.Execute(); err != nil {
		t.Fatal(err)
	}
	boards := 0
	for line := range strings.Lines(output.String()) {
		boards++
		var board map[string]json.RawMessage
		if err := json.Unmarshal([]byte(line), &board); err != nil {
			t.Fatal(err)
		}
		for name := range strings.FieldsSeq("name mode ms pieces lines sent pps apm kpp faults") {
			if board[name] == nil {
				t.Errorf("no %q in %s", name, line)
			}
		}
	}
	if boards != 4 {
		t.Errorf("%d boards, want 4", boards)
	}
}
