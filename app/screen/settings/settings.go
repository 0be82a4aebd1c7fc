// Package settings has the forms that edit the player's settings and keys.
package settings

import (
	"fmt"
	"time"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// timingStep is half a frame at 60 Hz, the unit that players think in.
const timingStep = time.Second / 120

// timing is one of the handling settings.
type timing struct {
	label, about string
	zero         string // how 0 is shown
	most         time.Duration
	field        func(*engine.Handling) *time.Duration
}

var timings = []timing{{
	"Delay", "How long a key is held before the piece starts to slide.", "instant", profile.MaxDelay,
	func(h *engine.Handling) *time.Duration { return &h.Delay },
}, {
	"Repeat", "The time from one column to the next while it slides.", "instant", profile.MaxRepeat,
	func(h *engine.Handling) *time.Duration { return &h.Repeat },
}, {
	"Soft drop", "The time from one row to the next in a soft drop.", "instant", profile.MaxRepeat,
	func(h *engine.Handling) *time.Duration { return &h.SoftDrop },
}, {
	"DAS cut", "How long a slide stops after a turn or a new piece.", "off", profile.MaxDASCut,
	func(h *engine.Handling) *time.Duration { return &h.DASCut },
}}

// New makes the settings form.
func New() ui.Screen {
	sample := func(_ *ui.Env, f *draw.Frame, area draw.Rect) { draw.Pieces(f, area) }
	return &dialog.Form{Title: "Settings", Items: items, Picture: sample, PictureRows: 3}
}

func items(env *ui.Env) []ui.Item {
	all := []ui.Item{nameItem(env), themeItem(env), keysItem(env), alertsItem(env)}
	for _, t := range timings {
		all = append(all, t.item(env))
	}
	return all
}

func nameItem(env *ui.Env) ui.Item {
	about := "What other players call you."
	if env.IsGuest() {
		about += " Connect with an ssh key to keep your settings and claim a name."
	} else if env.Host != nil {
		about = "A name that you set here is claimed for your ssh key: nobody else on this host can take it."
	}
	claim := func(name proto.Name) ui.Request { return ui.ClaimName(name) }
	return ui.Item{Label: "Name", Value: draw.Name(env.Name()), About: about, Choose: ui.Push{Screen: dialog.AskName(env.Name(), claim)}}
}

func themeItem(env *ui.Env) ui.Item {
	step := func(by int) ui.Request {
		settings := env.Settings
		settings.Theme = ui.Step(profile.Themes, settings.Theme, by)
		return ui.ChangeSettings(settings)
	}
	return ui.Item{
		Label: "Theme", Value: string(env.Settings.Theme), Less: step(-1), More: step(1),
		About: "Colorblind uses colours that differ in lightness too. Ascii draws nothing but plain characters.",
	}
}

func alertsItem(env *ui.Env) ui.Item {
	settings, value := env.Settings, "off"
	if settings.Alerts {
		value = "on"
	}
	settings.Alerts = !settings.Alerts
	toggle := ui.ChangeSettings(settings)
	return ui.Item{
		Label: "Alerts", Value: value, Less: toggle, More: toggle,
		About: "An arrival, a mention, an invitation or a start rings the bell and changes the window's title.",
	}
}

func keysItem(env *ui.Env) ui.Item {
	item := ui.Item{
		Label: "Keys", Value: "your own", Verb: "choose keys", About: "Enter lists the keys, and lets you choose any.",
		Choose: ui.Push{Screen: &dialog.Form{Title: "Keys", Items: controlItems}},
	}
	if preset, ok := env.Settings.Keys.Preset(); ok {
		item.Value = string(preset)
		item.Less = useKeys(env, ui.Step(profile.Presets, preset, -1).Keys())
		item.More = useKeys(env, ui.Step(profile.Presets, preset, 1).Keys())
	}
	return item
}

func (t timing) item(env *ui.Env) ui.Item {
	if !env.KeyReleases {
		return ui.Item{Label: t.label, Value: "set by your terminal", About: "This terminal does not report key releases, so its own repeat " +
			"applies. Kitty, Ghostty, foot, Alacritty and iTerm2 do. The keys " +
			ui.FirstKeys(env.Settings.Keys, " and ", profile.WallLeft, profile.WallRight) + " go to the wall."}
	}
	value := *t.field(&env.Settings.Handling)
	step := func(by time.Duration) ui.Request {
		settings := env.Settings
		*t.field(&settings.Handling) = max(min((value.Round(timingStep)+by).Round(time.Millisecond), t.most), 0)
		return ui.ChangeSettings(settings)
	}
	item := ui.Item{Label: t.label, Value: t.zero, About: t.about, Less: step(-timingStep), More: step(timingStep)}
	if value > 0 {
		item.Value = fmt.Sprintf("%d ms", value.Milliseconds())
	}
	return item
}
