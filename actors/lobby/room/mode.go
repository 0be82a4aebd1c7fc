package room

import (
	"github.com/lolgrid/lolgrid/engine"
	"github.com/lolgrid/lolgrid/proto"
)

// newestMode is played in the rooms that run themselves.
const newestMode = engine.Modern2

// knownMode replaces a mode that came from a host of a later release.
func knownMode(mode engine.Mode) engine.Mode {
	if !mode.Valid() {
		return newestMode
	}
	return mode
}

// levelNeeded returns the level of the extensions at which a client knows a mode.
func levelNeeded(mode engine.Mode) int {
	switch proto.Rules(mode.Info().Wire) {
	case proto.Classic:
		return 0
	case proto.Modern:
		return 1
	default:
		return 2
	}
}

// nearestMode returns the mode itself if a client of that level knows it, or else an
// earlier version of it, or else the classic rules.
func nearestMode(mode engine.Mode, level int) engine.Mode {
	if level >= levelNeeded(mode) {
		return mode
	}
	for _, other := range engine.Modes() {
		if !other.Solo() && other.String() == mode.String() && level >= levelNeeded(other) {
			return other
		}
	}
	return engine.Classic
}

// rulesWord names a mode to a client. An unknown word would end a level 1 client's link.
func rulesWord(mode engine.Mode, level int) proto.Rules {
	return proto.Rules(nearestMode(mode, level).Info().Wire)
}

// describeClient names a client that lacks something, for a sentence.
func describeClient(p Player) string {
	if p.Level == 0 {
		return "a 2011 client"
	}
	return "an older lolgrid"
}
