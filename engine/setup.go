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
	PieceSeed int    // the lobby's seed, taken modulo 32003 with 0 as 1
	HoleSeed  uint64 // picks the holes of penalty lines, so that they never change the piece order
	Handicap  uint8  // the percentage of incoming penalty lines that the player is spared
}

// Check says why a game cannot start from the setup, if it cannot.
func (s Setup) Check() error {
	switch {
	case !s.Mode.Valid():
		return fmt.Errorf("there is no %v", s.Mode)
	case s.Handicap > MaxHandicap:
		return fmt.Errorf("a handicap of %d%% is over the limit of %d%%", s.Handicap, MaxHandicap)
	}
	return nil
}

// MaxSetupSize bounds the binary form of a setup, in bytes.
const MaxSetupSize = 255

// storedSetup is the binary form of a setup, big-endian.
type storedSetup struct {
	Mode      Mode
	PieceSeed int64
	HoleSeed  uint64
	Handicap  uint8
}

var errSetupSize = errors.New("the setup has the wrong size")

// MarshalBinary returns the form that replays store. It does not include its own length.
func (s Setup) MarshalBinary() ([]byte, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.BigEndian, storedSetup{s.Mode, int64(s.PieceSeed), s.HoleSeed, s.Handicap})
}

// UnmarshalBinary reads what MarshalBinary wrote, and refuses a setup that fails [Setup.Check].
func (s *Setup) UnmarshalBinary(data []byte) error {
	var stored storedSetup
	size, err := binary.Decode(data, binary.BigEndian, &stored)
	if err != nil || size != len(data) {
		return errSetupSize
	}
	*s = Setup{Mode: stored.Mode, PieceSeed: int(stored.PieceSeed), HoleSeed: stored.HoleSeed, Handicap: stored.Handicap}
	return s.Check()
}
