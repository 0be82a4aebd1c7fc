package profile

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
)

// Theme names a set of colours and characters.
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
	MaxDASCut = 200 * time.Millisecond
	MaxBots   = 7
	MaxRecent = 8

	maxHostBytes = 300
)

// Settings are a player's choices.
type Settings struct {
	Name     proto.Name // empty until one is chosen
	Theme    Theme
	Keys     Keys
	Handling engine.Handling
	Bots     int
	BotLevel bot.Level
	BotRules engine.Mode // the rules last chosen against bots
	Recent   []string    // hosts, newest first

	Alerts    bool // an arrival, a mention or a start rings the bell and changes the window's title
	HintsDone bool // the hints of the first game have been shown
}

// Defaults are a newcomer's settings.
func Defaults() Settings {
	return Settings{
		Theme: Neon, Keys: Guideline.Keys(), Handling: engine.DefaultHandling,
		Bots: 3, BotLevel: bot.MinLevel, BotRules: engine.Classic, Alerts: true,
	}
}

// Clone returns a copy that shares only the lists in Keys, which are never changed.
func (s Settings) Clone() Settings {
	s.Keys, s.Recent = maps.Clone(s.Keys), slices.Clone(s.Recent)
	return s
}

// WithRecent returns s with a host first among the recent ones.
func (s Settings) WithRecent(host string) Settings {
	others := slices.DeleteFunc(slices.Clone(s.Recent), func(old string) bool { return old == host })
	s.Recent = append([]string{host}, others[:min(len(others), MaxRecent-1)]...)
	return s
}

// Merge returns s with the changes that turned before into after. Saving the
// result keeps whatever another window or an editor has changed meanwhile.
func (s Settings) Merge(before, after Settings) (Settings, error) {
	if after.Name != before.Name && after.Name != s.Name && after.Name != "" {
		if err := after.Name.CheckPerson(); err != nil {
			return s, err
		}
	}
	merge(&s.Name, before.Name, after.Name)
	merge(&s.Theme, before.Theme, after.Theme)
	merge(&s.Bots, before.Bots, after.Bots)
	merge(&s.BotLevel, before.BotLevel, after.BotLevel)
	merge(&s.BotRules, before.BotRules, after.BotRules)
	merge(&s.Alerts, before.Alerts, after.Alerts)
	merge(&s.HintsDone, before.HintsDone, after.HintsDone)
	merge(&s.Handling.Delay, before.Handling.Delay, after.Handling.Delay)
	merge(&s.Handling.Repeat, before.Handling.Repeat, after.Handling.Repeat)
	merge(&s.Handling.SoftDrop, before.Handling.SoftDrop, after.Handling.SoftDrop)
	merge(&s.Handling.DASCut, before.Handling.DASCut, after.Handling.DASCut)
	s.Keys = s.Keys.merge(before.Keys, after.Keys)
	s.Recent = mergeRecent(s.Recent, before.Recent, after.Recent)
	return s, cmp.Or(after.check(), s.check())
}

func merge[T comparable](stored *T, before, after T) {
	if after != before {
		*stored = after
	}
}

// mergeRecent keeps the hosts that were added elsewhere, behind the newest one.
func mergeRecent(stored, before, after []string) []string {
	if slices.Equal(before, after) {
		return stored
	}
	added := slices.DeleteFunc(slices.Clone(stored), func(host string) bool {
		return slices.Contains(before, host) || slices.Contains(after, host)
	})
	newest := min(len(after), 1)
	merged := slices.Concat(after[:newest], added, after[newest:])
	return merged[:min(len(merged), MaxRecent)]
}

// check returns the first mistake, under the name that its setting has in the file.
func (s Settings) check() error { return cmp.Or(newDocument(s).check(), s.Keys.check()) }

// checkName allows every name that was ever stored. Merge is stricter with a new one.
func checkName(name proto.Name) error {
	if name == "" {
		return nil
	}
	if strings.EqualFold(string(name), string(proto.HostName)) {
		return fmt.Errorf("name cannot be %q: the lobby goes by that", proto.HostName)
	}
	if err := name.Check(); err != nil {
		return fmt.Errorf("name is not allowed: %w", err)
	}
	return nil
}

// ringModes returns the names of the rules that a room can play.
func ringModes() []string {
	var names []string
	for _, mode := range engine.Modes() {
		if mode.Info().Offered && !mode.Solo() {
			names = append(names, mode.String())
		}
	}
	return names
}

func checkRecent(hosts []string) error {
	if len(hosts) > MaxRecent {
		return fmt.Errorf("recent can hold at most %d hosts", MaxRecent)
	}
	for _, host := range hosts {
		if host == "" || len(host) > maxHostBytes || proto.Clean(host) != host {
			return fmt.Errorf("recent holds %.40q, which is not a host", host)
		}
	}
	return nil
}

func checkRange[T ~int | ~int64](setting string, value, least, most T) error {
	if value < least || value > most {
		return fmt.Errorf("%s must be from %d to %d, not %d", setting, least, most, value)
	}
	return nil
}

func checkChoice[T ~string](setting string, value T, options []T) error {
	if !slices.Contains(options, value) {
		return fmt.Errorf("%s must be %s, not %.40q", setting, oneOf(options), value)
	}
	return nil
}

func oneOf[T ~string](options []T) string {
	words := make([]string, len(options))
	for i, option := range options {
		words[i] = string(option)
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}
