package host

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/lolgrid/lolgrid/engine/replay"
)

const (
	// An open replay takes many times its stored size, so few visits may have long ones.
	longReplayInputs                     = 1 << 16
	addressLongReplays, totalLongReplays = 8, 64
	// maxDecoding is how many replays the host reads at once.
	maxDecoding = 4
)

var errLongReplays = errors.New("too many others have opened a very long replay here; try again later")

// replayLimit bounds the memory of the replays that one visit opens.
type replayLimit struct {
	limiter   *limiter
	allowance *allowance
	visit     context.Context // done when the visit is over
	counted   atomic.Bool
}

// decodeLimited runs a read that decodes a replay, once fewer than maxDecoding others run.
func decodeLimited[T any](l *replayLimit, cpu cpuMeter, read func() (T, error)) (result T, err error) {
	cpu.Wait(l.visit) // first, so that a throttled address does not hold up the others
	if err := l.limiter.decoding.Acquire(l.visit, 1); err != nil {
		return result, err
	}
	defer l.limiter.decoding.Release(1)
	return timeAndCharge(cpu, read)
}

// countIfLong takes the result of a read. If it is a long replay, the visit counts against
// the limits on those until it ends, or the replay is refused.
func (l *replayLimit) countIfLong(game *replay.Replay, err error) (*replay.Replay, error) {
	if err != nil || countInputs(game) < longReplayInputs || l.counted.Swap(true) {
		return game, err
	}
	own, total := &l.allowance.longReplays, &l.limiter.longReplays
	if own.take() {
		if total.take() {
			context.AfterFunc(l.visit, func() { own.release(); total.release() })
			return game, nil
		}
		own.release()
	}
	l.counted.Store(false)
	return nil, errLongReplays
}

func countInputs(game *replay.Replay) (inputs int) {
	for _, track := range game.Tracks() {
		inputs += len(track.Inputs)
	}
	return inputs
}
