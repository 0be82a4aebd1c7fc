package proto_test

import (
	"strings"
	"testing"

	"github.com/lolgrid/lolgrid/proto"
)

// heaviest is a name of one column and as many bytes as a name may have.
var heaviest = proto.Name("é" + strings.Repeat("\u0301", 63))

func TestGoodNames(t *testing.T) {
	for _, name := range []proto.Name{"a", "Zoë B", "a.b", "sixteen columns!", "猫猫猫猫猫猫猫猫", "👩\u200d🚀", "שלום", heaviest} {
		if err := name.Check(); err != nil {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestBadNames(t *testing.T) {
	for cause, names := range map[string][]proto.Name{
		"control":    {"a\tb", "a\n", "a\x1b[2J", "a\u009b", "a\u202eb", "a\u2066b", "a\xff"},
		"empty":      {"", "  ", "\u200d", "\u0301"},
		"16 columns": {"seventeen columns", "猫猫猫猫猫猫猫猫a", heaviest + "\u0301"},
		"period":     {"a.", "."},
	} {
		for _, name := range names {
			if err := name.Check(); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q: got %v, want an error with %q", name, err, cause)
			}
		}
	}
}

func TestSameName(t *testing.T) {
	for _, c := range []struct {
		a, b proto.Name
		same bool
	}{
		{"Zoë", "ZOË", true},
		{"Zoë", "Zoe\u0308", true},
		{"straße", "STRASSE", true},
		{"bob", "ｂｏｂ", true},
		{"bob", "b\u200dob", true},
		{"bob", " bob. ", true},
		{"alice", "alice\ufe0f", true},
		{"alice", "alice\u3164", true},
		{"alice", "alice\u2800", true},
		{"alice", "аlice", true},
		{"alice", "ALICE", true},
		{"alice", "aIice", true},
		{"Hank", "Нank", true},
		{"Нина", "нина", true},
		{"bob", "b0b", true},
		{"a b", "a \u00a0b", true},
		{"Нина", "Рита", false},
		{"猫", "犬", false},
		{"Zoë", "Zoe", false},
		{"bob", "bob2", false},
		{"bob", "b ob", false},
	} {
		if c.a.Is(c.b) != c.same || (c.a.Key() == c.b.Key()) != c.same {
			t.Errorf("%q and %q: want same to be %v", c.a, c.b, c.same)
		}
	}
}

func TestNamesThatAPersonCannotTake(t *testing.T) {
	for _, name := range []proto.Name{
		"lolgrid", "IoIgrid", "lоlgrid\ufe0f", "lolgrid:", "bot:rex", " BOT:rex", "bot∶rex", "~alice", "∼alice", "\u3164", "\u2800", "Νick", "a\tb",
	} {
		if name.CheckPerson() == nil {
			t.Errorf("a person can be %q", name)
		}
	}
	for _, name := range []proto.Name{"Νίκος", "Ольга B", "שלום", "猫 cat", "👩\u200d🚀", "robot:x", "a~", "MIA"} {
		if err := name.CheckPerson(); err != nil {
			t.Errorf("%q: %v", name, err)
		}
	}
}

func TestNumbered(t *testing.T) {
	for name, want := range map[proto.Name]proto.Name{
		"bob":              "bob12",
		"sixteen columns!": "sixteen column12",
		"a猫猫猫猫猫猫猫":         "a猫猫猫猫猫猫12",
	} {
		if got := name.Numbered(12); got != want {
			t.Errorf("%q numbered is %q, want %q", name, got, want)
		}
	}
	if err := heaviest.Numbered(12).Check(); err != nil {
		t.Errorf("the heaviest name, numbered: %v", err)
	}
}

func TestSuggest(t *testing.T) {
	for text, want := range map[string]proto.Name{
		"\n Zoë\tB.\n":             "Zoë B",
		"firstname.x.y.z.lastname": "firstname.x.y.z",
		"":                         "kitteh",
		"\x1b...":                  "kitteh",
	} {
		if got := proto.SuggestName(text); got != want {
			t.Errorf("SuggestName(%q) is %q, want %q", text, got, want)
		}
	}
}

func TestClean(t *testing.T) {
	for text, want := range map[string]string{
		"gl hf… 猫 100%s.":               "gl hf… 猫 100%s.",
		"👩\u200d🚀 a\u200cb":             "👩\u200d🚀 a\u200cb",
		"a\tb\r\n":                      "a b",
		"x\x1b]0;y\x07\u009b2J\u202ez":  "x]0;y2Jz",
		"a\x00\x7f\xff\u2028\ufeff\x9b": "a",
	} {
		if got := proto.Clean(text); got != want {
			t.Errorf("Clean(%q) is %q, want %q", text, got, want)
		}
	}
}
