package app

import (
	"context"
	"fmt"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/proto"
)

func newSettingsForm(m *Model) *formScreen {
	return &formScreen{m: m, title: "Settings", above: (*draw.Frame).Pieces, items: func() []item {
		handling := &m.settings.Handling
		return []item{
			m.nameItem(),
			m.themeItem(),
			m.keysItem(),
			m.timingItem("Delay", &handling.Delay, profile.MaxDelay, "How long a key is held before the piece starts to slide."),
			m.timingItem("Repeat", &handling.Repeat, profile.MaxRepeat, "The time from one column to the next while it slides."),
			m.timingItem("Soft drop", &handling.SoftDrop, profile.MaxRepeat, "The time from one row to the next in a soft drop."),
		}
	}}
}

func (m *Model) nameItem() item {
	about := "What other players call you."
	if venue := m.config.Host; venue != nil && venue.Account != nil {
		about = "A name that you set here is claimed for your ssh key: nobody else on this host can take it."
	} else if venue != nil {
		about += " Connect with an ssh key to keep your settings and claim a name."
	}
	return item{label: "Name", value: draw.Name(m.name()), about: about, choose: func() { m.askName(m.name(), m.claim) }}
}

// claim takes a name only once the profile has accepted it.
func (m *Model) claim(name proto.Name) {
	settings := m.settings
	settings.Name = name
	attempt(m, "Name not saved", func(ctx context.Context) error { return m.config.Profile.SaveSettings(ctx, settings) }, func() {
		// A save queued meanwhile still holds the old name.
		m.settings.Name, m.unsaved = name, true
	})
}

// saveSettings leaves them for a later call if the jobs are behind.
func (m *Model) saveSettings() {
	if settings := m.settings; m.unsaved && !m.jobs.busy() {
		m.unsaved = false
		attempt(m, "Settings not saved", func(ctx context.Context) error { return m.config.Profile.SaveSettings(ctx, settings) }, func() {})
	}
}

func (m *Model) themeItem() item {
	return item{
		label: "Theme", value: string(m.settings.Theme),
		about: "Colorblind uses colours that differ in lightness too. Ascii draws nothing but plain characters.",
		adjust: func(by int) {
			m.settings.Theme = profile.Themes[cycle(slices.Index(profile.Themes, m.settings.Theme), by, len(profile.Themes))]
			m.unsaved = true
			m.restyle()
		},
	}
}

func (m *Model) keysItem() item {
	preset, ok := m.settings.Keys.Preset()
	it := item{label: "Keys", value: "your own", verb: "choose keys", about: "Enter lists the keys, and lets you choose any.", choose: func() { m.push(newKeysForm(m)) }}
	if ok {
		it.value = string(preset)
		it.adjust = func(by int) {
			m.useKeys(profile.Presets[cycle(slices.Index(profile.Presets, preset), by, len(profile.Presets))].Keys())
		}
	}
	return it
}

func (m *Model) useKeys(keys profile.Keys) { m.settings.Keys, m.unsaved = keys, true }

// timingItem steps by half a frame at 60 Hz, the unit that players think in.
func (m *Model) timingItem(label string, value *time.Duration, most time.Duration, about string) item {
	const step = time.Second / 120
	if !m.terminal.releases {
		return item{label: label, value: "set by your terminal", about: "This terminal does not report key releases, so its own repeat " +
			"applies. Kitty, Ghostty, foot, Alacritty and iTerm2 do. " + keysOf(m.settings.Keys, " and ", profile.WallLeft, profile.WallRight) + " go to the wall."}
	}
	text := fmt.Sprintf("%d ms", value.Milliseconds())
	if *value == 0 {
		text = "instant"
	}
	return item{label: label, value: text, about: about, adjust: func(by int) {
		*value = max(min((value.Round(step)+time.Duration(by)*step).Round(time.Millisecond), most), 0)
		m.unsaved = true
	}}
}

func newKeysForm(m *Model) *formScreen {
	return &formScreen{m: m, title: "Keys", items: func() []item {
		var items []item
		for _, control := range profile.Controls {
			items = append(items, item{
				label: controls[control].name, value: allKeysOf(m.settings.Keys, control),
				about:  "Press Enter, then the key that you want. If another control has only that key, the two swap.",
				choose: func() { m.push(rebindScreen{m, control}) },
			})
		}
		return append(items, item{label: "Reset", about: "Back to the guideline keys.", choose: func() { m.useKeys(profile.Defaults().Keys) }})
	}}
}

// rebindScreen takes the next key for a control.
type rebindScreen struct {
	m       *Model
	control profile.Control
}

func (s rebindScreen) listen(msg tea.Msg) bool {
	press, ok := msg.(tea.KeyPressMsg)
	if !ok || press.Code == tea.KeyEscape {
		return false
	}
	// A modifier on its way down is the start of a chord.
	if press.Code >= tea.KeyLeftShift && press.Code <= tea.KeyIsoLevel5Shift || press.Code == tea.KeyCapsLock {
		return true
	}
	if keys, err := s.m.settings.Keys.Bind(s.control, string(ownName(press.Key()))); err != nil {
		s.m.notify(sentence(err))
	} else {
		s.m.useKeys(keys)
		s.m.pop()
	}
	return true
}

func (s rebindScreen) keys() []binding { return []binding{bind("esc", "esc", "cancel", s.m.pop)} }

func (s rebindScreen) draw(f *draw.Frame) {
	f.Header("")
	f.Card(controls[s.control].name, theme.Title, 30, "Press the new key")
}
