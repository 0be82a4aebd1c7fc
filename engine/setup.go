package engine

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// MaxHandicap is the largest handicap. It leaves nobody immune to attack.
const MaxHandicap = 90

// Setup is all that a game starts from.
type Setup struct {
	Mode      Mode
	PieceSeed int      // taken modulo 32003 with 0 as 1, unless the rules have a wide seed
	HoleSeed  uint64   // picks the holes of penalty lines, so that they never change the piece order
	Handicap  uint8    // the percentage of incoming penalty lines that the player is spared
	Start     Position // optional, and only for zen; it takes the place of PieceSeed
}

// Check says why a game cannot start from the setup, if it cannot.
func (s Setup) Check() error {
	switch {
	case !s.Mode.Valid():
		return fmt.Errorf("there is no %v", s.Mode)
	case s.Handicap > MaxHandicap:
		return fmt.Errorf("a handicap of %d%% is over the limit of %d%%", s.Handicap, MaxHandicap)
	case s.Start != Position{} && !s.Mode.Rules().Zen:
		return fmt.Errorf("a game of %v cannot start from a position", s.Mode)
	}
	return nil
}

// storedSetup is the binary form of a setup, big-endian. The start position follows, if there is one.
type storedSetup struct {
	Mode      Mode
	PieceSeed int64
	HoleSeed  uint64
	Handicap  uint8
}

var errSetupSize = errors.New("the setup is cut short")

// MarshalBinary returns the form that replays store. It does not include its own length.
func (s Setup) MarshalBinary() ([]byte, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	data := appendFixed(nil, storedSetup{s.Mode, int64(s.PieceSeed), s.HoleSeed, s.Handicap})
	return append(data, s.Start.data...), nil
}

// UnmarshalBinary reads what MarshalBinary wrote, and refuses a setup that fails [Setup.Check].
func (s *Setup) UnmarshalBinary(data []byte) error {
	var stored storedSetup
	size, err := binary.Decode(data, binary.BigEndian, &stored)
	if err != nil {
		return errSetupSize
	}
	start := Position{string(data[size:])}
	if start != (Position{}) {
		if _, _, err := start.decode(); err != nil {
			return err
		}
	}
	*s = Setup{stored.Mode, int(stored.PieceSeed), stored.HoleSeed, stored.Handicap, start}
	return s.Check()
}
