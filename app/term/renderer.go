package term

import (
	"cmp"
	"strings"
	"sync"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app/canvas"
	"github.com/lolgrid/lolgrid/proto"
)

const (
	setModes = ansi.SetModeAltScreenSaveCursor + ansi.HideCursor + ansi.SetModeBracketedPaste + ansi.SetModeFocusEvent
	// resetModes erases the picture too, because GNU screen has no alternate screen by default.
	resetModes = ansi.ResetModeFocusEvent + ansi.ResetModeBracketedPaste + ansi.ResetStyle + ansi.ShowCursor +
		ansi.CursorHomePosition + ansi.EraseScreenBelow + ansi.ResetModeAltScreenSaveCursor

	// repairModes undoes what another program's output may have changed: the scrolling
	// region, the character set, and the origin and insert modes.
	repairModes = "\x1b[r\x1b(B\x0f" + ansi.ResetModeOrigin + ansi.ResetModeInsertReplace
)

// The terminal keeps a stack of window titles (XTWINOPS). One that has none is left
// with an empty title, which most replace with their own.
const (
	saveTitle    = "\x1b[22;2t"
	restoreTitle = "\x1b]2;\a\x1b[23;2t"
)

// canvases are shared, so that a terminal holds only the frame that it shows.
var canvases = sync.Pool{New: func() any { return new(canvas.Canvas) }}

// renderer turns a model's screen into escape sequences, and tracks the modes that
// it has set so that it can restore them.
type renderer struct {
	ascii         bool
	wideAmbiguous bool

	painter    canvas.Painter
	started    bool   // the modes are set
	redraw     bool   // the next frame sets the modes again and repaints everything
	kittyFlags int    // pushed on the terminal's stack, unless 0
	title      string // empty until one is set
	bells      int    // the model's count when the bell last rang
}

// needsFrame reports whether the terminal differs from what the model wants.
func (r *renderer) needsFrame(model Model) bool {
	return r.redraw || model.Stale() || r.kittyFlags != kittyFlags(model.KeyboardEnhancements()) ||
		r.bells != model.Bells() || r.title != cmp.Or(model.WindowTitle(), r.title)
}

// appendFrame appends one synchronized update, or nothing if nothing has changed.
func (r *renderer) appendFrame(dst []byte, model Model) []byte {
	frame := canvases.Get().(*canvas.Canvas)
	defer canvases.Put(frame)
	frame.ASCII, frame.WideAmbiguous = r.ascii, r.wideAmbiguous
	palette := model.Draw(frame)
	flags := kittyFlags(model.KeyboardEnhancements())

	start := len(dst)
	dst = append(dst, ansi.SetModeSynchronizedOutput...)
	dst = r.painter.Paint(r.appendModes(dst, flags), frame, palette)
	dst = r.appendAlerts(dst, model)
	if len(dst) == start+len(ansi.SetModeSynchronizedOutput) {
		return dst[:start]
	}
	return append(dst, ansi.ResetModeSynchronizedOutput...)
}

func (r *renderer) appendModes(dst []byte, flags int) []byte {
	switch {
	case !r.started:
		dst = append(dst, setModes+ansi.RequestBackgroundColor...)
		if !r.ascii {
			dst = append(dst, WidthProbe...)
		}
	case r.redraw:
		dst = append(dst, setModes+repairModes...)
		r.painter.Invalidate()
	case flags == r.kittyFlags:
		return dst
	}
	// The alternate screen has its own stack of kitty flags, so they come after it.
	dst = append(dst, r.popKittyFlags()...)
	if flags != 0 {
		dst = append(dst, ansi.PushKittyKeyboard(flags)...)
	}
	r.started, r.redraw, r.kittyFlags = true, false, flags
	// The answer tells the decoder and the model how keys arrive from here on. Some
	// older terminals read these sequences as "restore cursor".
	return r.painter.Home(append(dst, ansi.RequestKittyKeyboard...))
}

// appendAlerts rings once, however many bells a slow terminal has missed.
func (r *renderer) appendAlerts(dst []byte, model Model) []byte {
	if title := cmp.Or(model.WindowTitle(), r.title); title != r.title {
		if r.title == "" {
			dst = append(dst, saveTitle...)
		}
		r.title = title
		title = proto.Clean(title)
		if r.ascii {
			title = strings.Map(canvas.ToASCII, title)
		}
		dst = append(dst, ansi.SetWindowTitle(title)...)
	}
	if bells := model.Bells(); bells != r.bells {
		r.bells = bells
		dst = append(dst, ansi.BEL)
	}
	return dst
}

// restore returns the sequences that leave the terminal as it was found.
func (r *renderer) restore() string {
	if !r.started {
		return ""
	}
	if r.title != "" {
		return restoreTitle + r.popKittyFlags() + resetModes
	}
	return r.popKittyFlags() + resetModes
}

func (r *renderer) popKittyFlags() string {
	if r.kittyFlags == 0 {
		return ""
	}
	return ansi.PopKittyKeyboard(1)
}

// kittyFlags is 0 if nothing is wanted, so that keys keep their ordinary bytes and
// ssh's own escape, Enter ~ ., still works.
func kittyFlags(wanted tea.KeyboardEnhancements) (flags int) {
	add := func(on bool, flag int) {
		if on {
			flags |= flag | ansi.KittyDisambiguateEscapeCodes
		}
	}
	add(wanted.ReportEventTypes, ansi.KittyReportEventTypes)
	add(wanted.ReportAlternateKeys, ansi.KittyReportAlternateKeys)
	add(wanted.ReportAllKeysAsEscapeCodes, ansi.KittyReportAllKeysAsEscapeCodes)
	add(wanted.ReportAssociatedText, ansi.KittyReportAssociatedKeys)
	return flags
}
