package profile_test

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/profile/profiletest"
)

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	return string(data)
}

func withSettings(t *testing.T, text string) (p profile.Profile, path string) {
	t.Helper()
	dir := t.TempDir()
	path = filepath.Join(dir, "settings.toml")
	must(t, os.WriteFile(path, []byte(text), 0o600))
	return profile.Local(dir, dir), path
}

func TestVersion1FileOpensHoweverItIsSaved(t *testing.T) {
	clean := strings.ReplaceAll(contents(t, "testdata/settings-v1.toml"), "\r", "")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	must(t, err)
	for name, text := range map[string]string{
		"clean":  clean,
		"CRLF":   strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":    "\ufeff" + clean,
		"UTF-16": utf16,
		"case":   strings.NewReplacer("theme", "Theme", "pastel", "PASTEL", "[keys]", "[Keys]", "vim", "Vim", "ctrl+shift+é", "Shift+Ctrl+É").Replace(clean),
		"tables": strings.Replace(clean, "[bots]", "[unused]\n[[bots]]", 1),
		"inline": strings.Split(clean, "[bots]")[0] + "bots = {count = 7, level = 4}\n[handling]" + strings.Split(clean, "[handling]")[1],
	} {
		t.Run(name, func(t *testing.T) {
			p, _ := withSettings(t, text)
			profiletest.WantSettings(t, p, profiletest.Custom())
		})
	}
}

func TestMistakeNamesItsLineOrKeyAndIsNeverOverwritten(t *testing.T) {
	for text, want := range map[string]string{
		"version = 1\nname = \"tom":                 "line 2: this is not valid TOML",
		"theme = 'neon'\ntheme = 'retro'":           "line 2: this is not valid TOML",
		"theme = 'neon'\nTHEME = 'retro'":           `"theme" is set twice`,
		"\n\ncolour = 1\nalso = 2":                  `there is no setting called "also"`,
		"[keys]\n\njump = []":                       `there is no setting called "keys.jump"`,
		"\ntheme = 'goth'":                          `theme must be neon, pastel, retro, colorblind or ascii, not "goth"`,
		"\nname = true":                             `"name" has the wrong kind of value`,
		"name = 'dot.'":                             "name is not allowed: a name cannot end in a period",
		"name = 'LolGrid'":                          "name cannot be",
		`recent = ["\u001b[2J"]`:                    `recent holds "\x1b[2J"`,
		"[bots]\ncount = 8":                         "bots.count must be from 1 to 7, not 8",
		"[bots]\nlevel = '2'":                       `"bots.level" has the wrong kind of value`,
		"[handling]\ndelay_ms = -1":                 "handling.delay_ms must be from 0 to 500",
		"[handling]\ndelay_ms = 18446744073710":     "handling.delay_ms must be from 0 to 500",
		"[handling]\ndelay_ms = 1.0":                `"handling.delay_ms" has the wrong kind of value`,
		"[handling]\ndas_cut_ms = 201":              "handling.das_cut_ms must be from 0 to 200",
		"bots = 3":                                  `"bots" has the wrong kind of value`,
		"[keys]\npreset = 'emacs'":                  "keys.preset must be guideline, vim or wasd",
		"[keys]\nleft = 'c'":                        `the key "c" is bound twice: to keys.left and to keys.hold`,
		"[keys]\nhold = 'v'\nleft = ['V']":          `the key "v" is bound twice`,
		"[keys]\nhold = ['spacebar']":               `keys.hold: "spacebar" is not a key`,
		"[keys]\nhold = ['Esc']":                    `keys.hold: the key "esc" is kept for going back`,
		"[keys]\nhold = []":                         "keys.hold needs from 1 to 8 keys",
		"[keys]\nhold = [1]":                        "keys.hold must be text in quotes",
		"hats = 3\nversion = 3":                     "version 3 is from a newer lolgrid",
		"#" + strings.Repeat("long comment ", 6000): "too large",
	} {
		p, path := withSettings(t, text)
		got, err := p.Settings(t.Context())
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
		if !reflect.DeepEqual(got, profile.Defaults()) {
			t.Errorf("%.40q: got %+v, want the defaults", text, got)
		}
		if p.SaveSettings(t.Context(), got) == nil || contents(t, path) != text {
			t.Errorf("%.40q was overwritten", text)
		}
	}
}

func TestFileBrokenAfterLoadingIsNotOverwritten(t *testing.T) {
	p, path := withSettings(t, "")
	profiletest.WantSettings(t, p, profile.Defaults())
	must(t, os.WriteFile(path, []byte("theme ="), 0o600))
	if p.SaveSettings(t.Context(), profile.Defaults()) == nil || contents(t, path) != "theme =" {
		t.Error("the file was overwritten")
	}
}

func TestHandEditsAreKept(t *testing.T) {
	p, path := withSettings(t, "theme =")
	s, _ := p.Settings(t.Context())
	const edit = "theme = 'retro' # mine"
	must(t, os.WriteFile(path, []byte(edit), 0o600))
	must(t, p.SaveSettings(t.Context(), s))
	if contents(t, path) != edit {
		t.Error("the file was rewritten with nothing to save")
	}
	s.Bots = 5
	must(t, p.SaveSettings(t.Context(), s))
	s.Theme = profile.Retro
	profiletest.WantSettings(t, p, s)
}

func TestTwoWindowsKeepEachOthersSettings(t *testing.T) {
	dir := t.TempDir()
	profiletest.MergesSettings(t, profile.Local(dir, dir), profile.Local(dir, dir))
}

func TestVersion2FileOpens(t *testing.T) {
	want := profiletest.Custom()
	want.Handling.DASCut = 17 * time.Millisecond
	p, _ := withSettings(t, contents(t, "testdata/settings-v2.toml"))
	profiletest.WantSettings(t, p, want)
}

func TestBindingsInAFile(t *testing.T) {
	for text, changes := range map[string]profile.Keys{
		"hold = ['Shift', 'c']": {profile.Hold: {"leftshift", "rightshift", "c"}},
		"turn_left = 'ctrl'":    {profile.TurnLeft: {"leftctrl", "rightctrl"}},
		"turn_left = ','\nturn_right = '.'": {
			profile.TurnLeft: {","}, profile.TurnRight: {"."}, profile.WallLeft: {"shift+left"}, profile.WallRight: {"shift+right"},
		},
	} {
		want := profile.Defaults()
		maps.Copy(want.Keys, changes)
		p, _ := withSettings(t, "version = 1\n[keys]\n"+text)
		profiletest.WantSettings(t, p, want)
	}
}

func TestEveryPresetHasPlainKeysForTheWalls(t *testing.T) {
	for _, preset := range profile.Presets {
		if keys := preset.Keys(); len(keys[profile.WallLeft][0]) != 1 || len(keys[profile.WallRight][0]) != 1 {
			t.Errorf("%s has %v", preset, keys)
		}
	}
}

func TestAStoredNameThatIsNowReservedStillReads(t *testing.T) {
	p, _ := withSettings(t, "name = 'Iolgrid'")
	s, err := p.Settings(t.Context())
	must(t, err)
	s.Theme = profile.Retro
	must(t, p.SaveSettings(t.Context(), s))
	profiletest.WantSettings(t, p, s)
}

func TestSavingKeepsASymbolicLink(t *testing.T) {
	_, target := withSettings(t, "")
	dir := t.TempDir()
	link := filepath.Join(dir, "settings.toml")
	_ = os.Symlink(target, link) // some systems fail without saying so
	if _, err := os.Readlink(link); err != nil {
		t.Skip(err)
	}
	must(t, profile.Local(dir, dir).SaveSettings(t.Context(), profiletest.Custom()))
	profiletest.WantSettings(t, profile.Local(filepath.Dir(target), dir), profiletest.Custom())
}

func TestPresetsAreWrittenByName(t *testing.T) {
	for _, preset := range profile.Presets {
		s := profile.Defaults()
		s.Keys = preset.Keys()
		text, err := s.Encode()
		must(t, err)
		read, err := profile.DecodeSettings(text)
		must(t, err)
		if got, _ := read.Keys.Preset(); got != preset || strings.Contains(string(text), "\nleft =") {
			t.Errorf("%s came back as %q from\n%s", preset, got, text)
		}
	}
}

func TestBind(t *testing.T) {
	for _, tc := range []struct {
		control profile.Control
		key     string
		changes profile.Keys // nil if refused
	}{
		{profile.Hold, "V", profile.Keys{profile.Hold: {"v"}}},
		{profile.Hold, "shift+leftshift", profile.Keys{profile.Hold: {"leftshift"}}},
		{profile.Hold, "rightctrl", profile.Keys{profile.Hold: {"rightctrl"}}},
		{profile.Hold, "c", profile.Keys{}},
		{profile.Hold, "ctrl++", profile.Keys{profile.Hold: {"ctrl++"}}},
		{profile.Hold, "x", profile.Keys{profile.Hold: {"x"}, profile.TurnRight: {"up"}}},
		{profile.TurnRight, "z", profile.Keys{profile.TurnRight: {"z"}, profile.TurnLeft: {"up", "x"}}},
		{profile.Hold, "esc", nil},
		{profile.Hold, "ctrl+c", nil},
		{profile.Hold, "?", nil},
		{profile.Hold, "", nil},
	} {
		keys, want := profile.Guideline.Keys(), profile.Guideline.Keys()
		maps.Copy(want, tc.changes)
		got, err := keys.Bind(tc.control, tc.key)
		if (err != nil) != (tc.changes == nil) || !reflect.DeepEqual(got, want) {
			t.Errorf("Bind(%s, %q) = %v, %v", tc.control, tc.key, got, err)
		}
		if !reflect.DeepEqual(keys, profile.Guideline.Keys()) {
			t.Errorf("Bind(%s, %q) changed its receiver", tc.control, tc.key)
		}
	}
}

func FuzzSettingsThatDecodeSurviveARoundTrip(f *testing.F) {
	f.Add("name = 'é'\nrecent = 'a'\nkeys = {preset = 'wasd', hold = ['Shift+Alt+F5']}\n[[bots]]\ncount = 0x2")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := profile.DecodeSettings([]byte(text))
		if err != nil {
			return
		}
		encoded, err := s.Encode()
		must(t, err)
		if again, err := profile.DecodeSettings(encoded); err != nil || !reflect.DeepEqual(again, s) {
			t.Errorf("%+v came back as %+v, %v", s, again, err)
		}
	})
}

func TestAnOlderFileKeepsTheKeysThatZenWouldTake(t *testing.T) {
	s, err := profile.DecodeSettings([]byte("version = 1\n[keys]\nhold = ['u', 'b']\npause = 'g'"))
	if err != nil || !slices.Equal(s.Keys[profile.Hold], []string{"u", "b"}) || len(s.Keys[profile.Undo]) > 0 || !s.Alerts {
		t.Fatalf("got %+v, %v", s, err)
	}
	if _, err := s.Keys.Bind(profile.Undo, "g"); err == nil {
		t.Error("pause lost its only key")
	}
	s.Keys, err = s.Keys.Bind(profile.Undo, "u")
	if err != nil {
		t.Fatal(err)
	}
	text, err := s.Encode()
	if err != nil {
		t.Fatal(err)
	}
	again, err := profile.DecodeSettings(text)
	if err != nil || !maps.EqualFunc(again.Keys, s.Keys, slices.Equal) {
		t.Errorf("%s reads as %+v, %v", text, again, err)
	}
}

func TestHostileSettingsAreRefusedCheaply(t *testing.T) {
	for _, text := range []string{strings.Repeat("a.", 10_000) + "a = 1", strings.Repeat("#", 1<<20)} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := profile.DecodeSettings([]byte(text))
		runtime.ReadMemStats(&after)
		if used := after.TotalAlloc - before.TotalAlloc; err == nil || used > 1000*uint64(len(text)) {
			t.Errorf("%d bytes took %d of memory, and gave %v", len(text), used, err)
		}
	}
}
