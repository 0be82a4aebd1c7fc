package local

import (
	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/lolgrid/lolgrid/app"
	"github.com/lolgrid/lolgrid/app/term"
)

// widthProber wraps a model, and tells it if the terminal draws ambiguous characters wide.
type widthProber struct {
	tea.Model
	probed bool
}

// Init asks a question that every terminal answers. The answer comes after the
// first frame, so the probe is sure to be printed on the alternate screen.
func (p *widthProber) Init() tea.Cmd {
	return tea.Batch(p.Model.Init(), tea.Raw(ansi.RequestPrimaryDeviceAttributes))
}

func (p *widthProber) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case uv.PrimaryDeviceAttributesEvent:
		if !p.probed {
			p.probed = true
			return p, tea.Raw(term.WidthProbe)
		}
	case tea.CursorPositionMsg:
		var cmd tea.Cmd
		if term.DrawsWide(msg) {
			_, cmd = p.Model.Update(app.WideAmbiguous{})
		}
		return p, tea.Batch(cmd, tea.ClearScreen) // the probe erased a row
	}
	_, cmd := p.Model.Update(msg)
	return p, cmd
}
