package app_test

import (
	"testing"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/apptest"
	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/app/profile"
)

// BenchmarkKey measures a key and the frame that it brings.
func BenchmarkKey(b *testing.B) {
	for name, open := range map[string]app.Opening{"menu": {}, "sprint": apptest.Sprint} {
		b.Run(name, func(b *testing.B) {
			m := app.New(app.Config{Profile: profile.InMemory(), Open: open})
			m.Attach(func(tea.Msg) {})
			defer m.Close()
			m.Init()
			m.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
			var c canvas.Canvas
			b.ReportAllocs()
			for b.Loop() {
				m.Update(tea.KeyPressMsg{Code: tea.KeyUp})
				m.Draw(&c)
			}
		})
	}
}
