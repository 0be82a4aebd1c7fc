package app

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/screen/account"
	"github.com/lolgrid/lolgrid/app/screen/dialog"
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
			m.do(m.stillOpen(from), each)
		}
	case ui.Push:
		if from == nil || from == m.top() { // otherwise the player has moved on
			m.open(r.Screen)
		}
	case ui.Show:
		m.closeAbove(1)
		m.open(r.Screen)
	case ui.Pop:
		m.closeAbove(max(len(m.screens)-1, 1))
	case ui.Home:
		m.endSession()
		m.closeAbove(1)
	case ui.Quit:
		m.quitting = true
	case ui.Notify:
		m.banner, m.frames.stale = newBanner(m.env.Now, "", string(r)), true
	case ui.Redraw:
		m.frames.stale = true
	case ui.RedrawSoon:
		m.frames.redrawWithin(m.env.Now, m.env.MaxFrameDelay)
	case ui.Command:
		m.do(nil, m.jobs.command(from, r))
	case ui.ChangeSettings:
		m.storage.change(profile.Settings(r))
	case ui.ClaimName:
		m.do(nil, m.storage.claim(proto.Name(r)))
	case ui.SignOut:
		m.storage.unsaved = false
		m.do(nil, ui.Batch{ui.Home{}, ui.Push{Screen: account.SignedOut(string(r))}})
	case nil:
	default:
		m.doInSession(request)
	}
}

// stillOpen lets the screen in view inherit the requests of one that has closed,
// so that a dialog's command answers to the screen that opened it.
func (m *Model) stillOpen(screen ui.Screen) ui.Screen {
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

// closeAbove keeps so many screens.
func (m *Model) closeAbove(depth int) {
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
		m.do(nil, result)
	case ui.SavedMsg:
		m.broadcast(result)
	default:
		if slices.Contains(m.screens, done.owner) {
			m.tell(done.owner, result)
		}
	}
}

func failure(what string, err error) ui.Request { return ui.Notify(what + ": " + err.Error()) }

// doInSession carries out the requests that start, drive or end a session.
func (m *Model) doInSession(request ui.Request) {
	switch r := request.(type) {
	case ui.PlaySolo:
		m.storage.loadBests()
		m.startSession(soloSession(&m.env, r.Mode))
	case ui.PlayBots:
		m.startSession(botsSession(&m.env, m.config.Machine, r))
	case ui.EnterLobby:
		m.startSession(hostSession(&m.env, proto.Join(r)))
	case ui.Connect, ui.StartHost:
		m.endSession()
		m.connecting = connect(&m.jobs, m.config.Machine, r)
		m.do(nil, ui.Show{Screen: m.connecting.waitScreen()})
	case ui.TrustHost:
		m.connecting.answer(bool(r))
	case ui.Play:
		m.step(r.Msg)
	case ui.HoldKey:
		if m.keyboard.hold(r.Key.Press, r.Action) {
			m.step(player.Hold(r.Action))
		}
	case ui.ShowRoom:
		m.do(nil, m.session.showLobby(&m.banner))
	}
}

func (m *Model) finishConnecting(msg connectedMsg) {
	switch c := m.connecting; {
	case msg.connection != c: // it was cancelled
	case msg.err != nil:
		m.do(nil, ui.Show{Screen: dialog.Error(ui.Sentence(msg.err.Error()), dialog.Retry(c.request))})
	default:
		m.startSession(c.accept(&m.env, msg.lobby))
	}
}

func (m *Model) startSession(s *session) {
	m.endSession()
	m.session = s
	s.connect(m.jobs.send)
	m.step(player.Tick{})
	for _, key := range m.keyboard.held {
		m.step(player.Hold(key.action))
	}
}

// step passes a message to the player, if there is one, and follows where it leads.
func (m *Model) step(msg player.Msg) {
	s := m.session
	if s == nil {
		return
	}
	finished := s.step(m.env.Now, msg)
	if finished != nil {
		m.storage.record(finished)
	}
	m.do(nil, s.followMatch(&m.env, finished))
	m.do(nil, s.followLobby(&m.env, &m.banner))
}

// endSession stops any connecting, and leaves the game and the lobby properly.
func (m *Model) endSession() {
	if m.connecting != nil {
		m.connecting.cancel()
		m.connecting = nil
	}
	s := m.session
	if s == nil {
		return
	}
	m.session = nil
	m.banner.dropChat()
	if finished := s.step(m.env.Now, player.Quit{}); finished != nil {
		m.storage.record(finished)
	}
	s.close(&m.jobs)
}
