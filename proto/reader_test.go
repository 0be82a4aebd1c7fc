package proto_test

import (
	"bytes"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/lolgrid/lolgrid/proto"
)

func TestAnySplitOfTheBytes(t *testing.T) {
	for _, e := range slices.Concat(written, accepted) {
		text := strings.ReplaceAll(e.text, "\n", "\r\n")
		for cut := range len(text) {
			got, err := readAll(io.MultiReader(strings.NewReader(text[:cut]), strings.NewReader(text[cut:])), e.from)
			if err != nil || !reflect.DeepEqual(got, []proto.Message{e.message}) {
				t.Fatalf("%q then %q reads as %+v, %v", text[:cut], text[cut:], got, err)
			}
		}
	}
}

func TestHalfAMessageIsNone(t *testing.T) {
	for _, e := range slices.Concat(written, accepted) {
		for cut := range len(e.text) {
			if got, _ := readAll(strings.NewReader(e.text[:cut]), e.from); got != nil {
				t.Fatalf("%q reads as %+v", e.text[:cut], got)
			}
		}
	}
}

func TestTheLimitsThemselvesAreAccepted(t *testing.T) {
	line := strings.Repeat("x", 1024)
	example{peer, line + "\n", proto.Unknown{Line: line}}.check(t)

	full := slices.Repeat(proto.Roster{{Name: "a", Address: v4}}, proto.MaxRows)
	example{lobby, string(full.Append(nil)), full}.check(t)
}

func TestBadInputEndsTheStream(t *testing.T) {
	const badBoard, badPenalty, badRow = "20 rows of 10 letters", "0 to 999 lines", "row that makes no sense"
	rest := boardRows[len(emptyRow):] + "\n"
	for name, c := range map[string]struct {
		from        proto.Speaker
		text, cause string
	}{
		"long line":        {client, strings.Repeat("x", 1025) + "\n", "longer than 1024 bytes"},
		"long CRLF line":   {client, strings.Repeat("x", 1025) + "\r\n", "longer than 1024 bytes"},
		"long list":        {lobby, "PLAYERZ LIST R:\n" + strings.Repeat("a\t1.2.3.4:5\n", 257) + "\n", "longer than 256 rows"},
		"row with no tab":  {lobby, "PLAYERZ LIST R:\n1.2.3.4:5\n\n", badRow},
		"row with no port": {lobby, "PLAYERZ LIST R:\na\t1.2.3.4\n\n", badRow},
		"short board row":  {lobby, "BORDZ R:\na\t...\n\n", badRow},
		"huge penalty":     {peer, penalty("1000"), badPenalty},
		"endless penalty":  {peer, penalty("99999999999999999999"), badPenalty},
		"negative penalty": {peer, penalty("-1"), badPenalty},
		"penalty in words": {peer, penalty("two"), badPenalty},
		"empty penalty":    {peer, penalty(""), badPenalty},
		"empty board":      {peer, boardHead + "\n", badBoard},
		"short board":      {peer, boardHead + rest, badBoard},
		"tall board":       {peer, boardHead + emptyRow + emptyRow + rest, badBoard},
		"narrow board":     {peer, boardHead + ".........\n" + rest, badBoard},
		"wide board":       {peer, boardHead + "...........\n" + rest, badBoard},
		"wrong letter":     {peer, boardHead + "....x.....\n" + rest, badBoard},
		"wrong first row":  {peer, boardHead + "XXXXXXXXXX\n", badBoard},
		"capital letter":   {peer, boardHead + "....I.....\n" + rest, badBoard},
		"no NAO":           {peer, "I LOST TEH GAME, ALL YUR LARBOARD ARE BELONG TO 1.2.3.4:5\nLATER\n", "must end in NAO"},
	} {
		got, err := readAll(strings.NewReader(c.text), c.from)
		if got != nil || err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%s: got %+v, %v; want an error with %q", name, got, err, c.cause)
		}
	}
}

func TestEndlessInputIsRefusedEarly(t *testing.T) {
	for _, c := range []struct {
		from      proto.Speaker
		head, row string
	}{
		{client, "I SAYZ ", "x"},
		{client, "", "\r"},
		{peer, boardHead, emptyRow},
		{peer, boardHead, "."},
		{lobby, "PLAYERZ LIST R:\n", "a\t1.2.3.4:5\n"},
		{lobby, "BORDZ R:\n", "a\t" + boardCells + "\n"},
		{lobby, "ROOMZ LIST R:\n", "main\tclassic\t0\t0\t0\n"},
		{lobby, "UR IN main\ta\tclassic\t0\t0\t0\t0\n", "a\tbot\tplaying\t0\t0\t0\t0\n"},
	} {
		in := strings.NewReader(c.head + strings.Repeat(c.row, 10_000))
		_, err := readAll(in, c.from)
		taken := int(in.Size()) - in.Len()
		if err == nil || taken > proto.MaxRows*len(c.row)+2*proto.MaxLine {
			t.Errorf("%q and endless %q: error %v after %d bytes", c.head, c.row, err, taken)
		}
	}
}

func TestChatThatFitsCanBeRead(t *testing.T) {
	chat := proto.Chat{From: "a", Text: strings.Repeat("x", 1000)}
	for ; chat.Fits(); chat.Text += "x" {
		example{lobby, string(chat.Append(nil)), chat}.check(t)
	}
	if size := len(chat.Append(nil)); size < proto.MaxLine {
		t.Errorf("a line of %d bytes is said not to fit", size)
	}
}

// ambiguous finds a written line whose end a Reader would trim, as it is meant to.
var ambiguous = regexp.MustCompile(`\r\n|^(HOHAI|GRT|I WANTZ|MAH GAME|I KNOWZ|DO NOT|GO AWAI|SHH|UR IN|WE PLAYZ|FITE|NO THX|TEAM|GO EASY).*\.\n`)

// FuzzReader checks that no input makes a Reader panic, that how the bytes are
// split never matters, and that what was read can be passed on unchanged.
func FuzzReader(f *testing.F) {
	for _, e := range slices.Concat(written, accepted) {
		f.Add(uint8(e.from), []byte(e.text))
	}
	f.Fuzz(func(t *testing.T, speaker uint8, data []byte) {
		from := []proto.Speaker{peer, client, lobby}[speaker%3]
		whole, err := readAll(bytes.NewReader(data), from)
		split, splitErr := readAll(iotest.OneByteReader(bytes.NewReader(data)), from)
		if !reflect.DeepEqual(whole, split) || fmt.Sprint(err) != fmt.Sprint(splitErr) {
			t.Fatalf("whole: %+v, %v; split: %+v, %v", whole, err, split, splitErr)
		}
		for _, m := range whole {
			if text := m.Append(nil); len(text) <= proto.MaxLine && !ambiguous.Match(text) {
				example{from, string(text), m}.check(t)
			}
		}
	})
}
