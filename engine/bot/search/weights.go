package search

import (
	"bytes"
	_ "embed"
	"encoding/binary"

	"github.com/lolgrid/lolgrid/engine"
)

// weights holds a score for each value of each feature of a position. The last entry of a
// dimension also stands for all larger values.
//
// A file in the weights folder is this struct, little-endian. BenchmarkTrain writes them.
type weights struct {
	// The surface, by column.
	Step    [engine.Width - 1][2*maxStep + 1]int16 // the height difference to the next column
	Contour [engine.Width - 3][contours]int16      // three such differences in a row
	Rise    [engine.Width][13]int16                // the height above the lowest column
	Well    [engine.Width][9]int16                 // the lowest column, by the rows that lack only it

	// Heights, counting the penalty lines that are still to come.
	Peak   [25]int16 // of the highest column
	Middle [25]int16 // of the highest column under a new piece
	Mean   [45]int16 // in half rows

	// Holes above the penalty lines.
	Hole        [6][3][3]int16 // by the cells on top, the open columns beside it, and its height
	Holes       [13]int16
	HoledRows   [9]int16
	Uncovering  [25]int16 // by the empty cells in the rows that cover the highest hole
	Transitions [32]int16 // by the gaps between filled cells along the rows

	// Holes in the penalty lines, by their depth below the highest such line.
	PenaltyHole       [7][7][4]int16 // by the cells on top, and the lines that share the hole
	PenaltyUncovering [4][25]int16
	PenaltyLines      [21]int16

	// Slots for a T-spin double.
	Slot     [engine.Width][2]int16 // by column, and whether its rows are complete
	SlotRows [5][6]int16            // by the cells that its two rows still lack

	// What is ready for the next attack.
	Reserve  [engine.Penalty][2][slotStates]int16 // by the held piece and back-to-back
	Incoming [13][2][slotStates]int16             // by the lines queued, and whether a quad is ready
	Combo    [8][3]int16                          // by the rows that lack only the lowest column

	// The way into a penalty line's hole: by depth, whether it is covered, and the step up to either side.
	PenaltyWalls [3][2][wall + 1][wall + 1]int16
}

var (
	//go:embed weights/spins.bin
	spinsFile []byte
	//go:embed weights/clears.bin
	clearsFile []byte
	//go:embed weights/digging.bin
	diggingFile []byte
)

// The learned evaluators.
var (
	spins   = &learned{weights: decode(spinsFile), findsSlots: true}
	clears  = &learned{weights: decode(clearsFile)}
	digging = &learned{weights: decode(diggingFile), digs: true}
)

func decode(file []byte) (w weights) {
	if err := binary.Read(bytes.NewReader(file), binary.LittleEndian, &w); err != nil {
		panic("search: a weights file does not fit the struct: " + err.Error())
	}
	return w
}
