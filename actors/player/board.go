package player

import (
	"github.com/lolgrid/lolgrid/actors/internal/wireboard"
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// BoardOf gives another player's board in the engine's terms.
func BoardOf(wire proto.Board) engine.Board { return wireboard.Decode(wire) }
