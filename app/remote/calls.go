package remote

import (
	"bytes"
	"context"

	"github.com/lolgrid/lolgrid/actors/lobby/record"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/engine/replay"
	"github.com/lolgrid/lolgrid/proto"
)

// Each method here calls the method of [service] that it names.

// leaders is the host's ui.Leaders.
type leaders struct{ client *Client }

func (l leaders) Leaders(ctx context.Context, mode engine.Mode, limit int) ([]record.Leader, error) {
	return call[[]record.Leader](ctx, l.client, "Leaders", LeadersArgs{mode, limit})
}

func (l leaders) Ratings(ctx context.Context, limit int) ([]record.RatedPlayer, error) {
	return call[[]record.RatedPlayer](ctx, l.client, "Ratings", limit)
}

func (l leaders) YesterdaysDaily(ctx context.Context, limit int) ([]record.Leader, error) {
	return call[[]record.Leader](ctx, l.client, "YesterdaysDaily", limit)
}

func (l leaders) Player(ctx context.Context, name proto.Name) (record.PlayerPage, error) {
	return call[record.PlayerPage](ctx, l.client, "Player", name)
}

func (l leaders) Replay(ctx context.Context, id string) (*replay.Replay, error) {
	return readReplay(call[[]byte](ctx, l.client, "PublicReplay", id))
}

func readReplay(file []byte, err error) (*replay.Replay, error) {
	if err != nil {
		return nil, err
	}
	return replay.Read(bytes.NewReader(file))
}

// account is the player's ui.Account.
type account struct{ client *Client }

func (a account) Career(ctx context.Context) (record.Career, error) {
	return call[record.Career](ctx, a.client, "Career", none{})
}

func (a account) LinkCode(ctx context.Context) (string, error) {
	return call[string](ctx, a.client, "LinkCode", none{})
}

func (a account) PreviewLink(ctx context.Context, code string) (record.LinkPreview, error) {
	return call[record.LinkPreview](ctx, a.client, "PreviewLink", code)
}

func (a account) Link(ctx context.Context, code string) error { return do(ctx, a.client, "Link", code) }

func (a account) Keys(ctx context.Context) ([]record.Key, error) {
	return call[[]record.Key](ctx, a.client, "Keys", none{})
}

func (a account) RemoveKey(ctx context.Context, id record.KeyID) error {
	return do(ctx, a.client, "RemoveKey", id)
}

func (a account) Delete(ctx context.Context) error { return do(ctx, a.client, "Delete", none{}) }
