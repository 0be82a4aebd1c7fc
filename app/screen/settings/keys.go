package settings

import (
	"slices"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/theme"
	"github.com/lolgrid/lolgrid/app/ui"
)

var keyCancel = ui.Described(ui.KeyBack, "cancel")

func useKeys(env *ui.Env, keys profile.Keys) ui.Request {
	settings := env.Settings
	settings.Keys = keys
	return ui.ChangeSettings(settings)
}

func controlItems(env *ui.Env) (items []ui.Item) {
	for _, control := range slices.Concat(profile.Controls, profile.ZenControls) {
		items = append(items, ui.Item{
			Label: ui.ControlInfo[control].Name, Value: ui.AllKeys(env.Settings.Keys, control),
			About:  "Press Enter, then the key that you want. If another control has only that key, the two swap.",
			Choose: ui.Push{Screen: &rebind{control: control}},
		})
	}
	return append(items, ui.Item{Label: "Reset", About: "Back to the guideline keys.", Choose: useKeys(env, profile.Defaults().Keys)})
}

// rebind takes the next key for a control.
type rebind struct {
	control profile.Control
	// modifier is down, and nothing was pressed after it. It may yet start a
	// chord, so it is bound only on its release.
	modifier ui.KeyMsg
}

func (*rebind) InputMode() ui.InputMode { return ui.AnyKey }

func (s *rebind) Update(env *ui.Env, msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case ui.KeyMsg:
		s.modifier = ui.KeyMsg{}
		switch code := msg.Press.Code; {
		case key.Matches(msg, keyCancel):
			return ui.Pop{}
		case code >= tea.KeyLeftShift && code <= tea.KeyIsoLevel5Shift:
			s.modifier = msg
		case code != tea.KeyCapsLock:
			return s.bind(env, msg.Name)
		}
	case tea.KeyReleaseMsg:
		if msg.Code == s.modifier.Press.Code {
			return s.bind(env, s.modifier.Name)
		}
	}
	return nil
}

func (s *rebind) bind(env *ui.Env, name string) ui.Request {
	keys, err := env.Settings.Keys.Bind(s.control, name)
	if err != nil {
		return ui.Notify(ui.Sentence(err.Error()))
	}
	return ui.Batch{useKeys(env, keys), ui.Pop{}}
}

func (*rebind) Keys(*ui.Env) []key.Binding { return []key.Binding{keyCancel} }

func (s *rebind) Draw(_ *ui.Env, f *draw.Frame) {
	f.Header("")
	f.Card(ui.ControlInfo[s.control].Name, theme.Title, 30, "Press the new key")
}
