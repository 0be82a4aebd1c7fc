package app

import (
	"slices"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// screen is one small model. Its keys are also its footer.
type screen interface {
	keys() []binding
	draw(f *draw.Frame)
}

func (m *Model) top() screen { return m.screens[len(m.screens)-1] }

// push covers the screen in view with another.
func (m *Model) push(s screen) {
	m.screens, m.stale = append(m.screens, s), true
}

// pop goes back one screen.
func (m *Model) pop() { m.unwind(len(m.screens) - 1) }

// show makes s the only screen above the menu.
func (m *Model) show(s screen) {
	m.unwind(1)
	m.push(s)
}

// home leaves any game or lobby for the menu.
func (m *Model) home() {
	m.endSession()
	m.unwind(1)
}

// leave is home, once a player who hosts has said that they mean it.
func (m *Model) leave() {
	if m.session.purpose != hosting {
		m.home()
		return
	}
	m.push(&cardScreen{
		m: m, title: "Stop hosting?", text: "If you leave, everybody else is sent home too.",
		choices: []binding{bind("y", "y", "stop hosting", m.home)},
	})
}

func (m *Model) unwind(depth int) {
	for _, s := range m.screens[depth:] {
		if wait, ok := s.(*waitScreen); ok && wait.cancel != nil {
			wait.cancel()
		}
	}
	m.screens, m.stale = slices.Delete(m.screens, depth, len(m.screens)), true
	m.saveSettings()
}

func (m *Model) open(o Opening) {
	switch o.Screen {
	case Menu:
	case Bots:
		m.playBots(m.settings.Bots, m.settings.BotLevel)
	case Sprint:
		m.playSolo(engine.Sprint)
	case Marathon:
		m.playSolo(engine.Marathon)
	case Replay:
		m.push(newViewer(m, o.Replay))
	case Watch:
		m.visit(proto.Join{Intent: proto.Watch, Room: o.Room})
	case Join:
		if m.config.Host != nil {
			m.visit(proto.Join{Intent: proto.Play, Room: o.Room})
		} else {
			m.join(o)
		}
	}
}

func (m *Model) help() {
	m.step(player.ReleaseAll{})
	m.step(player.Pause(true))
	m.push(helpScreen{m})
}
