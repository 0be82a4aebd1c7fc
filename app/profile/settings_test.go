package profile_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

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
		"inline": strings.Split(clean, "[bots]")[0] + "bots = {count = 7, level = 4}\n[handling]" + strings.Split(clean, "[handling]")[1],
	} {
		t.Run(name, func(t *testing.T) {
			p, _ := withSettings(t, text)
			profiletest.WantSettings(t, p, profiletest.Custom())
		})
	}
}

func TestMistakeNamesItsLineAndIsNeverOverwritten(t *testing.T) {
	for text, want := range map[string]string{
		"version = 1\nname = \"tom":                 "line 2: this is not valid TOML",
		"theme = 'neon'\ntheme = 'retro'":           "line 2: this is not valid TOML",
		"theme = 'neon'\nTHEME = 'retro'":           `line 2: "theme" is already set on line 1`,
		"\n\ncolour = 1\nalso = 2":                  `line 3: there is no setting called "colour"`,
		"[keys]\n\njump = []":                       `line 3: there is no setting called "keys.jump"`,
		"\ntheme = 'goth'":                          `line 2: theme must be neon, pastel, retro, colorblind or ascii, not "goth"`,
		"\nname = true":                             "line 2: name must be text in quotes",
		"name = 'dot.'":                             "line 1: name is not allowed: a name cannot end in a period",
		"name = 'LolGrid'":                          "line 1: name cannot be",
		`recent = ["\u001b[2J"]`:                    `line 1: recent holds "\x1b[2J"`,
		"[bots]\ncount = 8":                         "line 2: bots.count must be from 1 to 7, not 8",
		"[bots]\nlevel = '2'":                       "line 2: bots.level must be a whole number",
		"[handling]\ndelay_ms = -1":                 "line 2: handling.delay_ms must be from 0 to 500",
		"[handling]\ndelay_ms = 18446744073710":     "line 2: handling.delay_ms must be a whole number",
		"[keys]\npreset = 'emacs'":                  "line 2: keys.preset must be guideline, vim or wasd",
		"[keys]\nleft = 'c'":                        `line 2: the key "c" is bound twice: to left and to hold`,
		"[keys]\nhold = 'v'\nleft = ['V']":          `line 3: the key "v" is bound twice`,
		"[keys]\nhold = ['spacebar']":               `line 2: "spacebar" is not a key`,
		"[keys]\nhold = ['Esc']":                    `line 2: the key "esc" is kept for going back`,
		"[keys]\nhold = []":                         "line 2: hold needs from 1 to 8 keys",
		"[keys]\nhold = [1]":                        "line 2: keys.hold must be text in quotes",
		"hats = 3\nversion = 2":                     "line 2: version 2 is from a newer lolgrid",
		"#" + strings.Repeat("long comment ", 6000): "too large",
	} {
		p, path := withSettings(t, text)
		got, err := p.Settings(context.Background())
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
		if !reflect.DeepEqual(got, profile.Defaults()) {
			t.Errorf("%.40q: got %+v, want the defaults", text, got)
		}
		if p.SaveSettings(context.Background(), got) == nil || contents(t, path) != text {
			t.Errorf("%.40q was overwritten", text)
		}
	}
}

func TestFileBrokenAfterLoadingIsNotOverwritten(t *testing.T) {
	p, path := withSettings(t, "")
	profiletest.WantSettings(t, p, profile.Defaults())
	must(t, os.WriteFile(path, []byte("theme ="), 0o600))
	if p.SaveSettings(context.Background(), profile.Defaults()) == nil || contents(t, path) != "theme =" {
		t.Error("the file was overwritten")
	}
}

func TestMendedFileIsNotOverwrittenByTheDefaultsThatStoodIn(t *testing.T) {
	p, path := withSettings(t, "theme =")
	defaults, _ := p.Settings(context.Background())
	must(t, os.WriteFile(path, []byte("theme = 'retro'"), 0o600))
	if p.SaveSettings(context.Background(), defaults) == nil || contents(t, path) != "theme = 'retro'" {
		t.Error("the file was overwritten")
	}
	mended, err := p.Settings(context.Background())
	must(t, err)
	must(t, p.SaveSettings(context.Background(), mended))
}

func TestSavingKeepsASymbolicLink(t *testing.T) {
	_, target := withSettings(t, "")
	dir := t.TempDir()
	if err := os.Symlink(target, filepath.Join(dir, "settings.toml")); err != nil {
		t.Skip(err)
	}
	must(t, profile.Local(dir, dir).SaveSettings(context.Background(), profiletest.Custom()))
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
