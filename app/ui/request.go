package ui

import (
	"context"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/actors/player"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/bot"
	"github.com/lolgrid/lolgrid/proto"
)

// Request is a message from a screen to the root model. Unlike the result of a
// tea.Cmd it is handled before the next key, so keys stay in order.
type Request interface{ isRequest() }

// Batch is several requests, handled in order. Any of them may be nil.
type Batch []Request

// Requests that navigate.
type (
	// Push covers the screen in view with another.
	Push struct{ Screen Screen }
	// Show replaces the open screens, except for the menu and the first Keep screens above it.
	Show struct {
		Screen Screen
		Keep   int
	}
	// Pop goes back one screen.
	Pop struct{}
	// Home leaves any game or lobby for the menu.
	Home struct{}
	// Quit ends the program.
	Quit struct{}
)

// Requests about the picture.
type (
	// Notify shows a line in the banner.
	Notify string
	// Redraw answers a RefreshMsg that changed the picture. Other messages always redraw.
	Redraw struct{}
	// RedrawSoon is a Redraw that may wait for Env.MaxFrameDelay.
	RedrawSoon struct{}
)

// Requests that start a session, and end the one before.
type (
	// PlaySolo starts a game alone. Zen goes on from where it was left, unless it is Fresh.
	PlaySolo struct {
		Mode  engine.Mode
		Fresh bool
	}
	// PlayFrom starts a game alone from a given setup. The game is not saved.
	PlayFrom struct{ Setup engine.Setup }
	// PlayBots starts a game against bots, in a private room.
	PlayBots struct {
		Count int
		Level bot.Level
		// Waiting keeps the player waiting for a person in Play online.
		Waiting bool
	}
	// EnterLobby joins the lobby of the host that the player is on.
	EnterLobby proto.Join
	// Connect joins the lobby at an address.
	Connect struct {
		Address string
		Name    proto.Name // empty for the usual one
		Room    string
	}
	// StartHost hosts a lobby on this computer, and joins it.
	StartHost struct{}
)

// Requests within a session.
type (
	// Play passes a message straight to the player.
	Play struct{ Msg player.Msg }
	// HoldKey presses an action until the key is released, whichever screen is then in view.
	HoldKey struct {
		Key    KeyMsg
		Action engine.Action
	}
	// RestoreHeldKeys presses, in a new game, the actions whose keys are still down.
	RestoreHeldKeys struct{}
	// ShowRoom goes from a game to its room.
	ShowRoom struct{}
	// EndSolo leaves a game alone, or its result, for the screen that started it.
	EndSolo struct{}
)

// Requests about what is stored.
type (
	// ChangeSettings uses new settings at once, and saves them when the screen closes.
	ChangeSettings profile.Settings
	// ClaimName takes a name, once the profile has accepted it.
	ClaimName proto.Name
	// SignOut ends the visit with these words, after the account was deleted or merged.
	SignOut string
)

// Command is slow work, like a tea.Cmd, except that commands run in order and
// quitting waits for them. The result goes to the screen that asked, if that is
// still open. A result that is a Request counts as that screen's, open or not.
type Command struct {
	Failure string // shown in the banner, before the error
	Run     func(context.Context) (tea.Msg, error)
}

// Task is long work that does not hold up the commands. A screen has one at a time: another
// cancels it, and so does closing the screen. The screen gets each message that
// the task reports, and then its result.
type Task struct {
	Failure string // shown in the banner, before the error
	Run     func(ctx context.Context, report func(tea.Msg)) (tea.Msg, error)
}

// StepBotLevel changes the level of new bots by so much, within its limits.
func StepBotLevel(settings profile.Settings, by int) Request {
	settings.BotLevel = max(min(settings.BotLevel+bot.Level(by), bot.MaxLevel), bot.MinLevel)
	return ChangeSettings(settings)
}

// Ask sends a request, such as proto.Kick, to the lobby.
func Ask(request proto.Message) Request { return Play{player.Request{Message: request}} }

func (Batch) isRequest()           {}
func (Push) isRequest()            {}
func (Show) isRequest()            {}
func (Pop) isRequest()             {}
func (Home) isRequest()            {}
func (Quit) isRequest()            {}
func (Notify) isRequest()          {}
func (Redraw) isRequest()          {}
func (RedrawSoon) isRequest()      {}
func (PlaySolo) isRequest()        {}
func (PlayFrom) isRequest()        {}
func (PlayBots) isRequest()        {}
func (EnterLobby) isRequest()      {}
func (Connect) isRequest()         {}
func (StartHost) isRequest()       {}
func (Play) isRequest()            {}
func (HoldKey) isRequest()         {}
func (RestoreHeldKeys) isRequest() {}
func (ShowRoom) isRequest()        {}
func (EndSolo) isRequest()         {}
func (ChangeSettings) isRequest()  {}
func (ClaimName) isRequest()       {}
func (SignOut) isRequest()         {}
func (Command) isRequest()         {}
func (Task) isRequest()            {}
