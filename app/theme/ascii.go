package theme

// standIns holds, for each sign that lolgrid draws, one of the same width.
var standIns = map[rune]rune{
	'←': '<', '→': '>', '↑': '^', '↓': 'v', '▸': '>', '‹': '<', '›': '>',
	'✗': 'x', '×': 'x', '·': '.', '…': '~', '★': '*',
	'─': '-', '━': '=', '│': '|', '╭': '+', '╮': '+', '╰': '+', '╯': '+',
	'█': '#', '▓': '=', '▀': '"', '▄': 'o',
}

// Sign is r, or its stand-in if the look is plain ASCII.
func (g *Glyphs) Sign(r rune) rune {
	if g.ASCII {
		if standIn, ok := standIns[r]; ok {
			return standIn
		}
	}
	return r
}
