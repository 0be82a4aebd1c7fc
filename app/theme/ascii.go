package theme

// asciiFallbacks holds an ASCII character for each symbol that lolgrid draws.
var asciiFallbacks = map[rune]rune{
	'←': '<', '→': '>', '↑': '^', '↓': 'v', '▸': '>', '‹': '<', '›': '>',
	'✗': 'x', '×': 'x', '·': '.', '…': '~', '★': '*',
	'─': '-', '━': '=', '│': '|', '╭': '+', '╮': '+', '╰': '+', '╯': '+',
	'█': '#', '▓': '=', '▀': '"', '▄': 'o',
	'▁': '_', '▂': '_', '▃': '-', '▅': '=', '▆': '=', '▇': '#', '◂': '<', '●': 'o', '○': '-', '■': '#', '┤': '|',
}

// Symbol is r, or its fallback if the look is plain ASCII.
func (g *Glyphs) Symbol(r rune) rune {
	if g.ASCII {
		if fallback, ok := asciiFallbacks[r]; ok {
			return fallback
		}
	}
	return r
}
