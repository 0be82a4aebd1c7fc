package remote

import (
	"context"
	"errors"
	"time"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/actors/network/tunnel"
	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/app/ui"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// maxRows is the most of a leaderboard that one call gets.
const maxRows = 100

var (
	errGuest      = errors.New("a guest has no account")
	errUnrefereed = errors.New("this game counts only if the host referees it")
)

// ServiceConfig is what a host offers to one remote player: the same as to a model in its own process.
type ServiceConfig struct {
	Welcome Welcome
	Profile profile.Profile
	Host    *ui.HostServices
	Games   *SoloGames // without it, a solo game ends with its tunnel
	Meter   Meter
	Closing context.Context // done once the host shuts down
}

// Welcome is what a client first learns from its host.
type Welcome struct {
	Account     record.AccountID // zero for a guest
	LoginFailed bool             // a guest only because the store failed
	Notice      string
	IdleTimeout time.Duration
	Name        proto.Name
	SSH         string
	MaxBots     int
}

// Services returns the host's end of a [Client], for a tunnel to serve.
func Services(config ServiceConfig) map[tunnel.Service]tunnel.Handler {
	config.Welcome.SSH, config.Welcome.MaxBots = config.Host.SSH, config.Host.MaxBots
	return map[tunnel.Service]tunnel.Handler{callService: serveCalls(config), soloService: serveSolo(config)}
}

// The arguments and results of calls that have several. net/rpc needs them exported.
type (
	// LeadersArgs names the top of a leaderboard.
	LeadersArgs struct {
		Mode  engine.Mode
		Limit int
	}
	// SettingsChange holds two settings files.
	SettingsChange struct{ Before, After []byte }
	// Recorded is the results of Profile.Record, which may both be set.
	Recorded struct {
		Entry profile.Entry
		Error string
	}
)

// service has a method for each call. Its arguments cannot be trusted.
type service struct {
	ctx    context.Context
	config ServiceConfig
}

func (s *service) Welcome(_ none, welcome *Welcome) error {
	*welcome = s.config.Welcome
	return nil
}

func (s *service) Settings(_ none, file *[]byte) error {
	settings, err := s.config.Profile.Settings(s.ctx)
	if err == nil {
		*file, err = settings.Encode()
	}
	return err
}

func (s *service) SaveSettings(change SettingsChange, _ *none) error {
	before, beforeErr := profile.DecodeSettings(change.Before)
	after, afterErr := profile.DecodeSettings(change.After)
	stored, storedErr := s.config.Profile.Settings(s.ctx)
	if err := errors.Join(beforeErr, afterErr, storedErr); err != nil {
		return err
	}
	merged, err := stored.Merge(before, after)
	if err != nil {
		return err
	}
	return s.config.Profile.SaveSettings(s.ctx, merged)
}

// Record stores a game that no referee has seen. So it refuses any that other players
// could see. Nobody else sees a guest's games.
func (s *service) Record(file []byte, result *Recorded) error {
	game, err := readReplay(file, nil)
	if err != nil {
		return err
	}
	if mode := game.Setup.Mode; s.config.Host.Account != nil && (mode.Info().Leaderboard || !mode.Solo()) {
		return errUnrefereed
	}
	game.ID = "" // or it could pass for a game that others played
	entry, err := s.config.Profile.Record(s.ctx, game)
	*result = Recorded{entry, textOf(err)}
	return nil
}

func (s *service) History(_ none, history *[]profile.Entry) (err error) {
	*history, err = s.config.Profile.History(s.ctx)
	return err
}

func (s *service) Replay(id string, file *[]byte) (err error) {
	*file, err = replayFile(s.config.Profile.Replay(s.ctx, id))
	return err
}

func (s *service) Best(mode engine.Mode, best *profile.Best) (err error) {
	if err := checkMode(mode); err != nil {
		return err
	}
	*best, err = s.config.Profile.Best(s.ctx, mode)
	return err
}

func (s *service) Progress(mode engine.Mode, points *[]profile.ProgressPoint) (err error) {
	if err := checkMode(mode); err != nil {
		return err
	}
	*points, err = s.config.Profile.Progress(s.ctx, mode)
	return err
}

// checkMode refuses a mode that only a later release knows.
func checkMode(mode engine.Mode) error {
	if !mode.Valid() {
		return tunnel.ErrOldHost
	}
	return nil
}

func (s *service) Zen(_ none, game *profile.ZenGame) (err error) {
	*game, err = s.config.Profile.Zen(s.ctx)
	return err
}

func (s *service) SaveZen(game profile.ZenGame, _ *none) error {
	return s.config.Profile.SaveZen(s.ctx, game)
}

func (s *service) PublicReplay(id string, file *[]byte) (err error) {
	*file, err = replayFile(s.config.Host.Store.Replay(s.ctx, id))
	return err
}

func replayFile(game *replay.Replay, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return game.MarshalBinary()
}

func (s *service) Leaders(args LeadersArgs, rows *[]record.Leader) (err error) {
	if err := checkMode(args.Mode); err != nil {
		return err
	}
	*rows, err = s.config.Host.Store.Leaders(s.ctx, args.Mode, boundRows(args.Limit))
	return err
}

func (s *service) Ratings(limit int, rows *[]record.RatedPlayer) (err error) {
	*rows, err = s.config.Host.Store.Ratings(s.ctx, boundRows(limit))
	return err
}

func (s *service) YesterdaysDaily(limit int, rows *[]record.Leader) (err error) {
	*rows, err = s.config.Host.Store.YesterdaysDaily(s.ctx, boundRows(limit))
	return err
}

func (s *service) Player(name proto.Name, page *record.PlayerPage) (err error) {
	*page, err = s.config.Host.Store.Player(s.ctx, name)
	return err
}

func boundRows(limit int) int { return min(max(limit, 0), maxRows) }

// withAccount runs a call that a guest cannot make.
func (s *service) withAccount(do func(ui.Account) error) error {
	if s.config.Host.Account == nil {
		return errGuest
	}
	return do(s.config.Host.Account)
}

func (s *service) Career(_ none, career *record.Career) error {
	return s.withAccount(func(a ui.Account) (err error) { *career, err = a.Career(s.ctx); return err })
}

func (s *service) LinkCode(_ none, code *string) error {
	return s.withAccount(func(a ui.Account) (err error) { *code, err = a.LinkCode(s.ctx); return err })
}

func (s *service) PreviewLink(code string, preview *record.LinkPreview) error {
	return s.withAccount(func(a ui.Account) (err error) { *preview, err = a.PreviewLink(s.ctx, code); return err })
}

func (s *service) Link(code string, _ *none) error {
	return s.withAccount(func(a ui.Account) error { return a.Link(s.ctx, code) })
}

func (s *service) Keys(_ none, keys *[]record.Key) error {
	return s.withAccount(func(a ui.Account) (err error) { *keys, err = a.Keys(s.ctx); return err })
}

func (s *service) RemoveKey(id record.KeyID, _ *none) error {
	return s.withAccount(func(a ui.Account) error { return a.RemoveKey(s.ctx, id) })
}

func (s *service) Delete(_ none, _ *none) error {
	return s.withAccount(func(a ui.Account) error { return a.Delete(s.ctx) })
}
