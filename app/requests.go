package app

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/account"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/proto"
)

func (m *Model) top() ui.Screen { return m.screens[len(m.screens)-1] }

// tell passes a message to a screen, and does what it asks for.
func (m *Model) tell(screen ui.Screen, msg tea.Msg) { m.do(screen, screen.Update(&m.env, msg)) }

// broadcast tells every open screen. The stack may change on the way.
func (m *Model) broadcast(msg tea.Msg) {
	for at := 0; at < len(m.screens); at++ { //nolint:intrange // a range would read the length only once
		m.tell(m.screens[at], msg)
	}
}

// do carries out a request at once. from is the screen that made it, if one did.
func (m *Model) do(from ui.Screen, request ui.Request) {
	switch r := request.(type) {
	case ui.Batch:
		for _, each := range r {
			m.do(m.openOrTop(from), each)
		}
	case ui.Push:
		if from == nil || from == m.top() { // otherwise the player has moved on
			m.open(r.Screen)
		}
	case ui.Show:
		m.closeAbove(min(1+r.Keep, len(m.screens)))
		m.open(r.Screen)
	case ui.Pop:
		m.closeAbove(max(len(m.screens)-1, 1))
	case ui.Home:
		m.sessions.goHome()
		m.closeAbove(1)
	case ui.Quit:
		m.quitting = true
	case ui.Notify:
		m.banner.notify(m.env.Now, string(r))
		m.frames.stale = true
	case ui.Redraw:
		m.frames.stale = true
	case ui.RedrawSoon:
		m.frames.redrawWithin(m.env.Now, m.env.MaxFrameDelay)
	case ui.Command:
		m.do(nil, m.jobs.command(from, r))
	case ui.Task:
		m.tasks.start(&m.jobs, from, r)
	case ui.ChangeSettings:
		m.storage.change(profile.Settings(r))
	case ui.ClaimName:
		m.do(nil, m.storage.claim(proto.Name(r)))
	case ui.SignOut:
		m.storage.unsaved = false
		m.sessions.closeLobby()
		m.do(nil, ui.Show{Screen: account.SignedOut(string(r))})
	case nil:
	default:
		m.do(nil, m.doInSession(request))
	}
}

// openOrTop replaces a screen that has closed with the one in view, so that the result
// of a dialog's command goes to the screen that opened the dialog.
func (m *Model) openOrTop(screen ui.Screen) ui.Screen {
	if screen == nil || slices.Contains(m.screens, screen) {
		return screen
	}
	return m.top()
}

func (m *Model) open(screen ui.Screen) {
	m.screens, m.frames.stale = append(m.screens, screen), true
	m.tell(screen, ui.OpenedMsg{})
	m.tell(screen, ui.RefreshMsg{})
}

// closeAbove closes all screens but the lowest depth, and saves any change of settings.
func (m *Model) closeAbove(depth int) {
	m.tasks.cancel(m.screens[depth:]...)
	m.screens, m.frames.stale = slices.Delete(m.screens, depth, len(m.screens)), true
	m.storage.saveSettings()
}

func (m *Model) finishJob(done jobDoneMsg) {
	m.jobs.pending--
	if done.err != nil {
		m.do(nil, failure(done.failure, done.err))
		return
	}
	m.do(nil, m.storage.update(done.result))
	switch result := done.result.(type) {
	case ui.Request:
		m.do(done.owner, result)
	case dealtMsg:
		m.do(nil, m.sessions.beginSolo(result))
	case nameClaimedMsg:
		m.sessions.rejoinWithNewName()
	case ui.SavedMsg:
		m.broadcast(result)
	default:
		if slices.Contains(m.screens, done.owner) {
			m.tell(done.owner, result)
		}
	}
}

func (m *Model) routeTaskMsg(msg taskMsg) {
	if !m.tasks.wanted(msg) {
		return
	}
	if request, ok := msg.msg.(ui.Request); ok {
		m.do(msg.task.owner, request)
	} else {
		m.tell(msg.task.owner, msg.msg)
	}
}

func failure(what string, err error) ui.Request { return ui.Notify(what + ": " + err.Error()) }

// doInSession carries out the requests that start, drive or end a session.
func (m *Model) doInSession(request ui.Request) ui.Request {
	s := &m.sessions
	switch r := request.(type) {
	case ui.PlaySolo, ui.PlayFrom:
		return s.startSolo(r, m.screensBelowSolo())
	case ui.EndSolo:
		s.endSolo()
		return ui.Batch{ui.Pop{}, s.showLobby()}
	case ui.PlayBots:
		intent := proto.CreatePrivate
		if r.Waiting {
			intent = proto.Practice
		}
		return s.enter(ui.AgainstBots, proto.Join{Intent: intent}, &r)
	case ui.EnterLobby:
		if r.Intent == proto.QuickMatch {
			return s.enter(ui.QuickMatch, proto.Join(r), nil)
		}
		return s.enter(ui.Joined, proto.Join(r), nil)
	case ui.Connect, ui.StartHost:
		s.goHome()
		return s.connect(r)
	case ui.Play:
		return s.step(r.Msg)
	case ui.HoldKey:
		if m.keyboard.hold(r.Key.Press, r.Action) {
			return s.step(player.Hold(r.Action))
		}
	case ui.RestoreHeldKeys:
		for _, key := range m.keyboard.held {
			m.step(player.Hold(key.action))
		}
	case ui.ShowRoom:
		return s.showRoom()
	}
	return nil
}

// screensBelowSolo is how many screens stay open between the menu and a new solo game.
func (m *Model) screensBelowSolo() int {
	const maxScreens = 12
	switch {
	case len(m.screens) > maxScreens: // games and replays can open each other without end
		m.do(nil, ui.Home{})
		return 0
	case ui.ModeOf(m.top()) == ui.Controls: // the game or result in view is replaced
		return len(m.screens) - 2
	default:
		return len(m.screens) - 1
	}
}

// step passes a message to the player.
func (m *Model) step(msg player.Msg) { m.do(nil, m.sessions.step(msg)) }
