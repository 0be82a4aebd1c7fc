package profile

import (
	"fmt"
	"slices"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
)

// Theme names a look.
type Theme string

// The themes.
const (
	Neon       Theme = "neon"
	Pastel     Theme = "pastel"
	Retro      Theme = "retro"
	Colorblind Theme = "colorblind"
	ASCII      Theme = "ascii"
)

// Themes lists every theme.
var Themes = []Theme{Neon, Pastel, Retro, Colorblind, ASCII}

// The limits of the settings. MaxRepeat also bounds the soft drop.
const (
	MaxDelay  = 500 * time.Millisecond
	MaxRepeat = 200 * time.Millisecond
	MaxBots   = 7
	MaxRecent = 8
)

// Settings are a player's choices.
type Settings struct {
	Name     proto.Name // empty until one is chosen
	Theme    Theme
	Keys     Keys
	Handling engine.Handling
	Bots     int
	BotLevel bot.Level
	Recent   []string // hosts, newest first
}

// Defaults are a newcomer's settings.
func Defaults() Settings {
	return Settings{Theme: Neon, Keys: Guideline.Keys(), Handling: engine.DefaultHandling, Bots: 3, BotLevel: bot.MinLevel}
}

func (s Settings) check() error {
	for _, f := range s.fields() {
		if err := f.value.check(); err != nil {
			return f.blame(err)
		}
	}
	return s.Keys.check()
}

func (s Settings) clone() Settings {
	s.Keys, s.Recent = s.Keys.clone(), slices.Clone(s.Recent)
	return s
}

// field is a setting as the file has it.
type field struct {
	path, help string
	value      value
}

// blame puts the setting's name before an error of its value, if there is one.
func (f field) blame(err error) error {
	if err == nil {
		return nil
	}
	return blame(fmt.Errorf("%s %w", f.path, err), f.path)
}

// fields declares each setting but the keys, in the file's order.
func (s *Settings) fields() []field {
	return []field{
		{"name", "What other players call you.", nickname{&s.Name}},
		{"theme", "One of " + oneOf(Themes) + ".", choice[Theme]{&s.Theme, Themes}},
		{"recent", "The hosts you joined, newest first.", hosts{&s.Recent}},
		{"bots.count", "How many bots you play against.", number[int]{&s.Bots, 1, MaxBots, 1}},
		{"bots.level", "How well they play.", number[bot.Level]{&s.BotLevel, bot.MinLevel, bot.MaxLevel, 1}},
		{"handling.delay_ms", "The wait before a held key repeats, on terminals that report key releases.", milliseconds(&s.Handling.Delay, MaxDelay)},
		{"handling.repeat_ms", "The time between its repeats; 0 is instant.", milliseconds(&s.Handling.Repeat, MaxRepeat)},
		{"handling.soft_drop_ms", "The time a soft drop takes for each cell; 0 is instant.", milliseconds(&s.Handling.SoftDrop, MaxRepeat)},
	}
}

// mistakeError is an error that knows which settings caused it, so that it can
// be traced to a line of the file.
type mistakeError struct {
	error
	paths []string
}

func blame(err error, paths ...string) error { return mistakeError{err, paths} }
