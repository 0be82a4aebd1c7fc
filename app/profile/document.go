package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
)

// formatVersion 2 added alerts, hints_done, bots.rules, handling.das_cut_ms and the keys of zen.
const formatVersion = 2

// document is the settings as TOML has them.
type document struct {
	Version   int        `toml:"version"`
	Name      proto.Name `toml:"name"   comment:"What other players call you."`
	Theme     Theme      `toml:"theme"  comment:"One of neon, pastel, retro, colorblind or ascii."`
	Recent    []string   `toml:"recent" comment:"The hosts you joined, newest first."`
	Alerts    bool       `toml:"alerts" comment:"Whether an arrival, a mention or a start rings the bell and changes the window's title."`
	HintsDone bool       `toml:"hints_done" comment:"Set this to false to see the hints of the first game again."`
	Bots      struct {
		Count int       `toml:"count" comment:"How many bots you play against, from 1 to 7."`
		Level bot.Level `toml:"level" comment:"How well they play, from 1 to 8."`
		Rules string    `toml:"rules" comment:"Either classic or modern."`
	} `toml:"bots"`
	Handling struct {
		Delay    int64 `toml:"delay_ms"     comment:"The wait before a held key repeats, from 0 to 500, on terminals that report key releases."`
		Repeat   int64 `toml:"repeat_ms"    comment:"The time between its repeats, from 0 (instant) to 200."`
		SoftDrop int64 `toml:"soft_drop_ms" comment:"The time a soft drop takes for each cell, from 0 (instant) to 200."`
		DASCut   int64 `toml:"das_cut_ms"   comment:"How long the repeat pauses after a turn or a new piece, from 0 to 200."`
	} `toml:"handling"`
	Keys struct {
		Preset Preset `toml:"preset" comment:"One of guideline, vim or wasd."`
	} `toml:"keys"` // the last table, since Encode appends the controls to it
}

func newDocument(s Settings) document {
	d := document{Version: formatVersion, Name: s.Name, Theme: s.Theme, Recent: s.Recent, Alerts: s.Alerts, HintsDone: s.HintsDone}
	d.Bots.Count, d.Bots.Level, d.Bots.Rules = s.Bots, s.BotLevel, s.BotRules.String()
	d.Handling.Delay = s.Handling.Delay.Milliseconds()
	d.Handling.Repeat = s.Handling.Repeat.Milliseconds()
	d.Handling.SoftDrop = s.Handling.SoftDrop.Milliseconds()
	d.Handling.DASCut = s.Handling.DASCut.Milliseconds()
	d.Keys.Preset = slices.MinFunc(Presets, func(a, b Preset) int {
		return len(s.Keys.changedFrom(a.Keys())) - len(s.Keys.changedFrom(b.Keys()))
	})
	return d
}

// settings takes the controls that the file binds, and the others from its preset.
func (d document) settings(bindings Keys) Settings {
	rules, _ := engine.ModeByName(d.Bots.Rules)
	return Settings{
		Name: d.Name, Theme: d.Theme, Recent: append([]string(nil), d.Recent...), Alerts: d.Alerts, HintsDone: d.HintsDone,
		Bots: d.Bots.Count, BotLevel: d.Bots.Level, BotRules: rules, Keys: d.Keys.Preset.with(bindings),
		Handling: engine.Handling{
			Delay:    time.Duration(d.Handling.Delay) * time.Millisecond,
			Repeat:   time.Duration(d.Handling.Repeat) * time.Millisecond,
			SoftDrop: time.Duration(d.Handling.SoftDrop) * time.Millisecond,
			DASCut:   time.Duration(d.Handling.DASCut) * time.Millisecond,
		},
	}
}

func (d document) check() error {
	return cmp.Or(
		checkRange("version", d.Version, 1, formatVersion),
		checkName(d.Name),
		checkChoice("theme", d.Theme, Themes),
		checkRecent(d.Recent),
		checkRange("bots.count", d.Bots.Count, 1, MaxBots),
		checkRange("bots.level", d.Bots.Level, bot.MinLevel, bot.MaxLevel),
		checkChoice("bots.rules", d.Bots.Rules, ringModes()),
		checkRange("handling.delay_ms", d.Handling.Delay, 0, MaxDelay.Milliseconds()),
		checkRange("handling.repeat_ms", d.Handling.Repeat, 0, MaxRepeat.Milliseconds()),
		checkRange("handling.soft_drop_ms", d.Handling.SoftDrop, 0, MaxRepeat.Milliseconds()),
		checkRange("handling.das_cut_ms", d.Handling.DASCut, 0, MaxDASCut.Milliseconds()),
		checkChoice("keys.preset", d.Keys.Preset, Presets),
	)
}

const fileComment = `# lolgrid's settings. Any line left out takes its default.
# When you change a setting in the game, your values stay but your comments do not.
`

const controlsComment = `
# To change a control, remove its # and list your keys, such as
# ["x", "space", "f5", "shift", "ctrl+left"]. Esc, Ctrl+C and ? are kept for the game.
`

// Encode writes the settings as commented TOML, or says what is wrong with them.
func (s Settings) Encode() ([]byte, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	doc := newDocument(s)
	tables, err := toml.Marshal(doc)
	if err != nil {
		return nil, err
	}
	text := slices.Concat([]byte(fileComment), tables, []byte(controlsComment))
	changed := s.Keys.changedFrom(doc.Keys.Preset.Keys())
	for _, c := range allControls {
		if !slices.Contains(changed, c) {
			text = append(text, "# "...)
		}
		text = fmt.Appendf(text, "%s = %s\n", c, quoteList(s.Keys[c]))
	}
	return text, nil
}

func quoteList(list []string) string {
	quoted := make([]string, len(list))
	for i, text := range list {
		quoted[i] = strconv.Quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
