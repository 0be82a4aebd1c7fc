// Package ui is what the screens have in common: the Screen interface, the
// messages that a screen gets, the requests that it answers with, and widgets.
package ui

import (
	"fmt"
	"time"

	"charm.land/bubbles/v2/key"
	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/thinking"
	"github.com/lolgrid/lolgrid/app/draw"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/client"
)

// Screen is the model of one screen. It is always a pointer.
type Screen interface {
	// Update must not block. It returns what the screen asks for, or nil.
	Update(env *Env, msg tea.Msg) Request
	// Keys lists the keys that work now. Those with a help text make the footer.
	Keys(env *Env) []key.Binding
	// Draw changes nothing but the frame.
	Draw(env *Env, f *draw.Frame)
}

// Env is the state that all screens share. They read it, and change it only by a Request.
type Env struct {
	Now    time.Time
	Window draw.Rect
	// KeyReleases is whether the terminal can report that a key goes up.
	KeyReleases bool
	// MaxFrameDelay is how long a change that is not urgent may wait for a frame.
	MaxFrameDelay time.Duration

	Settings    profile.Settings
	DefaultName proto.Name // used while the settings hold no name
	Games       SavedGames
	Host        *HostServices    // nil when the player is on no host
	Lobby       *client.View     // of that host; nil while there is no connection to it
	Thinking    *thinking.Budget // for hints and reviews; nil has no limit
}

// Name is the player's name.
func (e *Env) Name() proto.Name {
	if e.Settings.Name != "" {
		return e.Settings.Name
	}
	return e.DefaultName
}

// IsGuest reports whether the player is on a host without an account.
func (e *Env) IsGuest() bool { return e.Host != nil && e.Host.Account == nil }

// Queued reports whether the player waits in a host's queue for a ranked duel.
func (e *Env) Queued() bool { return e.Lobby != nil && e.Lobby.Err == nil && e.Lobby.Queued }

// Online says how many people are on the host; empty if that is not known.
func (e *Env) Online() string {
	if e.Lobby == nil || e.Lobby.Err != nil || e.Lobby.Online.People == 0 {
		return ""
	}
	return fmt.Sprintf("%d online · %d waiting", e.Lobby.Online.People, e.Lobby.Online.Waiting)
}

// MaxBots is how many bots the player may play against.
func (e *Env) MaxBots() int {
	if e.Host != nil {
		return min(e.Host.MaxBots, profile.MaxBots)
	}
	return profile.MaxBots
}

// Besides these, a screen gets a KeyMsg, a tea.KeyReleaseMsg or a tea.PasteMsg
// while it is in view, and the results of its own commands.
type (
	// OpenedMsg is the first message after each Push or Show of the screen.
	OpenedMsg struct{}
	// RefreshMsg says that the time, the Env or the player may have changed.
	// Every open screen gets one after every event, so it must be cheap.
	RefreshMsg struct{}
	// SavedMsg tells every open screen how the saving of a game went.
	SavedMsg struct {
		Game  *replay.Replay
		Entry profile.Entry
		Err   error
	}
)

// InputMode is how a screen uses the keyboard.
type InputMode uint8

// The input modes. Only the last two ask the terminal for key releases.
const (
	Commands InputMode = iota
	Text               // keys that are not bound are typed
	Controls           // the keys of a game, which may be held
	AnyKey             // every key is taken as it comes
)

// InputModer is a Screen whose mode is not Commands.
type InputModer interface{ InputMode() InputMode }

// ModeOf returns a screen's input mode.
func ModeOf(s Screen) InputMode {
	if moder, ok := s.(InputModer); ok {
		return moder.InputMode()
	}
	return Commands
}
