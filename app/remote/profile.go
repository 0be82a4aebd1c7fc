package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/lolgrid/lolgrid/app/profile"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
)

// maxRecorded is the largest replay that fits in a request, as base64.
const maxRecorded = maxRequest / 2

// hostProfile is the player's profile on the host.
type hostProfile struct {
	client *Client

	// The host is sent the settings before and after a change, because a new
	// connection does not know what the player has seen.
	mu   sync.Mutex
	seen profile.Settings
}

func (p *hostProfile) Settings(ctx context.Context) (profile.Settings, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	settings := profile.Defaults()
	text, err := call[[]byte](ctx, p.client, "Settings", none{})
	if err == nil {
		settings, err = profile.DecodeSettings(text)
	}
	p.seen = settings.Clone()
	return settings, err
}

func (p *hostProfile) SaveSettings(ctx context.Context, settings profile.Settings) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	before, beforeErr := p.seen.Encode()
	after, afterErr := settings.Encode()
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return err
	}
	if err := do(ctx, p.client, "SaveSettings", SettingsChange{before, after}); err != nil {
		return err
	}
	p.seen = settings.Clone()
	return nil
}

func (p *hostProfile) Record(ctx context.Context, game *replay.Replay) (profile.Entry, error) {
	// The host does not take a client's word for an account's game against others.
	if !game.Setup.Mode.Solo() && p.client.welcome.Account != 0 {
		_, err := p.client.config.Local.Record(ctx, game)
		return profile.Entry{}, cmp.Or(err, profile.ErrKeptLocally)
	}
	file, err := game.MarshalBinary()
	if err != nil {
		return profile.Entry{}, err
	}
	if len(file) > maxRecorded {
		return p.client.keepUnlessRecorded(ctx, game, Recorded{}, errors.New("the game is too long to send to the host"))
	}
	result, err := call[Recorded](ctx, p.client, "Record", file)
	return p.client.keepUnlessRecorded(ctx, game, result, err)
}

func (p *hostProfile) History(ctx context.Context) ([]profile.Entry, error) {
	return call[[]profile.Entry](ctx, p.client, "History", none{})
}

func (p *hostProfile) Replay(ctx context.Context, id string) (*replay.Replay, error) {
	return readReplay(call[[]byte](ctx, p.client, "Replay", id))
}

func (p *hostProfile) Best(ctx context.Context, mode engine.Mode) (profile.Best, error) {
	return call[profile.Best](ctx, p.client, "Best", mode)
}

func (p *hostProfile) Progress(ctx context.Context, mode engine.Mode) ([]profile.ProgressPoint, error) {
	return call[[]profile.ProgressPoint](ctx, p.client, "Progress", mode)
}

func (p *hostProfile) Zen(ctx context.Context) (profile.ZenGame, error) {
	return call[profile.ZenGame](ctx, p.client, "Zen", none{})
}

func (p *hostProfile) SaveZen(ctx context.Context, game profile.ZenGame) error {
	return do(ctx, p.client, "SaveZen", game)
}

// keepUnlessRecorded returns the host's answer. If the host has not recorded the game, the
// player's own computer keeps it, and the error says so.
func (c *Client) keepUnlessRecorded(ctx context.Context, game *replay.Replay, answer Recorded, err error) (profile.Entry, error) {
	err = cmp.Or(err, errorOf(answer.Error))
	if err == nil || errors.Is(err, profile.ErrReplayNotKept) {
		return answer.Entry, err
	}
	where := "The game is kept on this computer, under Replays in plain lolgrid"
	if _, err := c.config.Local.Record(ctx, game); err != nil {
		where = "It could not be kept on this computer either: " + err.Error()
	}
	return profile.Entry{}, fmt.Errorf("%s. %s", strings.TrimSuffix(err.Error(), "."), where)
}
