package app

import (
	"context"
	"errors"

	tea "charm.land/bubbletea/v2"

	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// storage saves settings and games to the profile, and keeps the Env's copy up to date.
type storage struct {
	profile profile.Profile
	env     *ui.Env
	jobs    *jobs
	unsaved bool // the settings have changed since they were saved
}

// nameClaimedMsg says that the profile has accepted a name.
type nameClaimedMsg proto.Name

func (s *storage) change(settings profile.Settings) { s.env.Settings, s.unsaved = settings, true }

// saveSettings saves changed settings. If the queue is full, the next call does.
func (s *storage) saveSettings() {
	if !s.unsaved || s.jobs.busy() {
		return
	}
	s.unsaved = false
	settings := s.env.Settings
	s.jobs.queue(nil, ui.Command{Failure: "Settings not saved", Run: func(ctx context.Context) (tea.Msg, error) {
		return nil, s.profile.SaveSettings(ctx, settings)
	}})
}

// claim takes a name only once the profile has accepted it.
func (s *storage) claim(name proto.Name) ui.Request {
	settings := s.env.Settings
	settings.Name = name
	return ui.Command{Failure: "Name not saved", Run: func(ctx context.Context) (tea.Msg, error) {
		return nameClaimedMsg(name), s.profile.SaveSettings(ctx, settings)
	}}
}

// record saves a game in the profile, or with a host's referee.
func (s *storage) record(game *replay.Replay, save func(context.Context, *replay.Replay) (profile.Entry, error)) {
	s.jobs.queue(nil, ui.Command{Failure: "Game not recorded", Run: func(ctx context.Context) (tea.Msg, error) {
		entry, err := save(ctx, game)
		return ui.SavedMsg{Game: game, Entry: entry, Err: err}, nil
	}})
}

// saveZen keeps a zen game for the next time, unless it has topped out.
func (s *storage) saveZen(game *engine.Game) {
	position, toppedOut := game.Position(), game.State() == engine.ToppedOut
	s.jobs.queue(nil, ui.Command{Failure: "Zen game not saved", Run: func(ctx context.Context) (tea.Msg, error) {
		if toppedOut {
			return nil, s.profile.SaveZen(ctx, nil)
		}
		zen, err := profile.NewZenGame(position)
		if err != nil {
			return nil, err
		}
		return nil, s.profile.SaveZen(ctx, zen)
	}})
}

// update takes in the result of one of storage's commands.
func (s *storage) update(msg tea.Msg) ui.Request {
	switch msg := msg.(type) {
	case nameClaimedMsg:
		// A save that was queued meanwhile still holds the old name.
		s.env.Settings.Name, s.unsaved = proto.Name(msg), true
	case ui.SavedMsg:
		if errors.Is(msg.Err, profile.ErrReplayNotKept) || errors.Is(msg.Err, profile.ErrKeptLocally) {
			return ui.Notify(ui.Sentence(msg.Err.Error()))
		} else if msg.Err != nil {
			return failure("Game not recorded", msg.Err)
		}
	}
	return nil
}
