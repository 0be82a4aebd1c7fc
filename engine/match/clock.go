package match

import "time"

// clock turns the host's time into the game's, which is 0 at the first piece and stops in a pause.
type clock struct {
	start     time.Duration
	paused    bool
	pausedAt  time.Duration
	pausedFor time.Duration // in the pauses that are over
}

func (c *clock) gameTime(now time.Duration) time.Duration {
	if c.paused {
		now = c.pausedAt
	}
	return now - c.start - c.pausedFor
}

// hostTime is when a clock that is running will reach a game time.
func (c *clock) hostTime(gameTime time.Duration) time.Duration {
	return gameTime + c.start + c.pausedFor
}

func (c *clock) setPaused(now time.Duration, paused bool) {
	switch {
	case paused && !c.paused:
		c.pausedAt = now
	case !paused && c.paused:
		c.pausedFor += now - c.pausedAt
	}
	c.paused = paused
}

// limit returns the host's time at which the game has run, or been paused, for too long.
func (c *clock) limit() time.Duration {
	if c.paused {
		return c.pausedAt + MaxPause - c.pausedFor
	}
	return c.hostTime(MaxLength)
}
