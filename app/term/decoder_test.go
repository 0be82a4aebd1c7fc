package term

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"pgregory.net/rapid"
)

// The properties have a fixed seed, unless -rapid.seed gives another.
func init() { _ = flag.Set("rapid.seed", "2011") }

func describe(msg tea.Msg) string {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return msg.String()
	case tea.KeyReleaseMsg:
		return msg.String() + " up"
	case tea.PasteMsg:
		return fmt.Sprintf("paste %q", msg.Content)
	case tea.BackgroundColorMsg:
		return "background " + msg.String()
	}
	return fmt.Sprintf("%T%v", msg, msg)
}

func describeAll(msgs []tea.Msg) (all []string) {
	for _, msg := range msgs {
		all = append(all, describe(msg))
	}
	return all
}

type keystroke struct {
	bytes string
	means []string
}

var keystrokes = []keystroke{
	{"x", []string{"x"}},
	{" ", []string{"space"}},
	{"\r", []string{"enter"}},
	{"\x03", []string{"ctrl+c"}},
	{"é猫", []string{"é", "猫"}},
	{"\x1b[D", []string{"left"}},
	{"\x1bOC", []string{"right"}},
	{"\x1b[1;2D", []string{"shift+left"}},
	{"\x1b[3$", []string{"shift+delete"}},
	{"\x1b\x1b[A", []string{"esc", "up"}},
	{"\x1b\x7f", []string{"alt+backspace"}},
	{"\x1bXz", []string{"alt+shift+x", "z"}},
	{"\x1b]z", []string{"alt+]", "z"}},
	{"\x1b[32;;32u\x1b[32;1:3u", []string{"space", "space up"}},
	{"\x1b[97;2;65u", []string{"A"}},
	{"\x1b[1;1:3D", []string{"left up"}},
	{"\x1b[?27u", []string{"tea.KeyboardEnhancementsMsg{27}"}},
	{"\x1b[O\x1b[I", []string{"tea.BlurMsg{}"}},
	{"\x1b]11;rgb:ffff/ffff/ffff\x1b\\", []string{"background #ffffff"}},
	{"\x1b]11;rgb:0000/0000/0000\a", []string{"background #000000"}},
	{"\x1b[200~a \x1b[D猫\x1b\x1b[201~", []string{`paste "a \x1b[D猫\x1b"`}},
	{"\x1b[1;\x03", []string{"ctrl+c"}},
	{"\x1b[8;9999;9999t", nil},
	{"\x1b]11;nonsense\a", nil},
	{"\xff\x9b", nil},
}

func TestKeysSurviveAnySplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var input string
		var want, got []string
		for _, key := range rapid.SliceOf(rapid.SampledFrom(keystrokes)).Draw(t, "keys") {
			input, want = input+key.bytes, append(want, key.means...)
		}
		var d decoder
		for now := (time.Time{}); input != ""; now = now.Add(escapeWait - 1) {
			n := rapid.IntRange(1, len(input)).Draw(t, "read")
			got = append(got, describeAll(d.read(now, input[:n]))...)
			input = input[n:]
		}
		if !slices.Equal(got, want) {
			t.Fatalf("got %q, want %q", got, want)
		}
	})
}

func TestDecoderStopsWaiting(t *testing.T) {
	for _, test := range []struct {
		input  string
		inGame bool
		wait   time.Duration
		want   []string
	}{
		{"\x1b", false, escapeWait, []string{"esc"}},
		{"\x1b", true, gameEscapeWait, []string{"esc"}},
		{"\x1b[?27u\x1b[?0u\x1b", false, escapeWait, []string{"esc"}},
		{"\x1b[?27u\x1b", false, sequenceWait, []string{"esc"}},
		{"\x1b[", false, sequenceWait, []string{"alt+["}},
		{"\x1b]11;rgb:", false, sequenceWait, nil},
		{"\x1b[200~" + strings.Repeat("x", 2*maxPaste), false, pasteWait, []string{fmt.Sprintf("paste %q", strings.Repeat("x", maxPaste))}},
	} {
		var d decoder
		var start time.Time
		d.read(start, test.input)
		wait, waiting := d.timeout(test.inGame)
		due := describeAll(d.flush())
		next := describeAll(d.read(start, "x"))
		if !waiting || wait != test.wait || !slices.Equal(due, test.want) || !slices.Equal(next, []string{"x"}) {
			t.Errorf("%.20q waited %v, gave %.40q, and then %q", test.input, wait, due, next)
		}
	}
}

func FuzzDecoder(f *testing.F) {
	for _, key := range keystrokes {
		f.Add(key.bytes)
	}
	f.Add("\x1b[" + strings.Repeat("1;", maxSequence))
	f.Fuzz(func(t *testing.T, input string) {
		var whole, split decoder
		var got []tea.Msg
		for i := range len(input) {
			got = append(got, split.read(time.Time{}, input[i:i+1])...)
			if len(split.pending) > maxSequence {
				t.Fatalf("%d bytes are pending", len(split.pending))
			}
		}
		if got, want := describeAll(got), describeAll(whole.read(time.Time{}, input)); !slices.Equal(got, want) {
			t.Errorf("byte by byte gave %q, at once %q", got, want)
		}
	})
}

func TestEscapeAfterAPause(t *testing.T) {
	for rest, want := range map[string][]string{"[D": {"left"}, "x": {"esc", "x"}} {
		var d decoder
		var start time.Time
		d.read(start, escape)
		if got := describeAll(d.read(start.Add(4*escapeWait), rest)); !slices.Equal(got, want) {
			t.Errorf("Esc, a pause and %q gave %q, want %q", rest, got, want)
		}
	}
}

func TestLineFeedIsEnter(t *testing.T) {
	for input, want := range map[string]int{"\n": 1, "\r\n": 1, "\n\n": 2, "\r\n\r\n": 2, "\r\r": 2} {
		if got := describeAll(new(decoder).read(time.Time{}, input)); !slices.Equal(got, slices.Repeat([]string{"enter"}, want)) {
			t.Errorf("%q gave %q", input, got)
		}
	}
}

func TestKittyKeysKeepTheirDetails(t *testing.T) {
	for input, want := range map[string]tea.Key{
		"\x1b[57441;2u":        {Code: tea.KeyLeftShift, Mod: tea.ModShift},
		"\x1b[57448;5u":        {Code: tea.KeyRightCtrl, Mod: tea.ModCtrl},
		"\x1b[1489::99;;1489u": {Code: 'ב', BaseCode: 'c'},
	} {
		got := new(decoder).read(time.Time{}, input)[0].(tea.KeyPressMsg)
		if got.Code != want.Code || got.BaseCode != want.BaseCode || got.Mod != want.Mod {
			t.Errorf("%q gave %#v", input, got)
		}
	}
}

func TestALongPhraseFromAnInputMethodIsOneKey(t *testing.T) {
	msgs := new(decoder).read(time.Time{}, "\x1b[0;;29483"+strings.Repeat(":29483", 24)+"u")
	if len(msgs) != 1 || msgs[0].(tea.KeyPressMsg).Text != strings.Repeat("猫", 25) {
		t.Errorf("got %q", describeAll(msgs))
	}
}
