package term

import (
	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"
)

// WidthProbe prints a character of ambiguous width, asks where that left the cursor,
// and erases it again. It is for the alternate screen, before the first frame. It
// uses row 2 because a report from row 1 has the same bytes as the F3 key.
const WidthProbe = ansi.SaveCursor + "\x1b[2;1H─" + ansi.RequestCursorPositionReport + ansi.EraseEntireLine + ansi.RestoreCursor

// DrawsWide reports whether the answer to WidthProbe shows a character of two columns.
func DrawsWide(answer tea.CursorPositionMsg) bool { return answer.Y == 1 && answer.X == 2 }
