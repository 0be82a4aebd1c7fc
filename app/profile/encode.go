package profile

import (
	"fmt"
	"slices"
	"strings"
)

const formatVersion = 1

const fileHead = `# lolgrid's settings. Any line left out takes its default.
# The game writes this file afresh when you change a setting there.
version = %d
`

const keysHead = `
[keys]
# One of %s.
preset = %q

# To change a control, remove its # and list your keys, such as
# ["x", "space", "f5", "shift+left"]. Esc, Ctrl+C and ? are kept for the game.
`

// Encode writes the settings as commented TOML, or says what is wrong with them.
func (s Settings) Encode() ([]byte, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	out := fmt.Appendf(nil, fileHead, formatVersion)
	var open string
	for _, f := range s.fields() {
		out = append(out, '\n')
		table, name, inTable := strings.Cut(f.path, ".")
		if !inTable {
			name = f.path
		} else if table != open {
			out, open = fmt.Appendf(out, "[%s]\n", table), table
		}
		out = fmt.Appendf(out, "# %s\n%s = %s\n", f.help, name, f.value.toml())
	}

	preset := slices.MinFunc(Presets, func(a, b Preset) int { return len(s.Keys.changedFrom(a)) - len(s.Keys.changedFrom(b)) })
	changed := s.Keys.changedFrom(preset)
	out = fmt.Appendf(out, keysHead, oneOf(Presets), preset)
	for _, c := range Controls {
		if !slices.Contains(changed, c) {
			out = append(out, "# "...)
		}
		out = fmt.Appendf(out, "%s = %s\n", c, quoteList(s.Keys[c]))
	}
	return out, nil
}

func (k Keys) changedFrom(p Preset) []Control {
	preset := p.Keys()
	return slices.DeleteFunc(slices.Clone(Controls), func(c Control) bool { return slices.Equal(k[c], preset[c]) })
}
