package app

import (
	"strings"
	"unicode"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

// usKeys are the keys of a US keyboard that layouts describes, row by row.
const usKeys = "qwertyuiop" + "asdfghjkl" + "zxcvbnm,."

// layouts give what those keys print in other alphabets, for when the terminal
// does not tell a key's place. Their ASCII signs are not looked up.
var layouts = []string{
	"йцукенгшщз" + "фывапролд" + "ячсмитьбю", // Russian
	"йцукенгшщз" + "фівапролд" + "ячсмитьбю", // Ukrainian
	";ςερτυθιοπ" + "ασδφγηξκλ" + "ζχψωβνμ,.", // Greek
	"/'קראטוןםפ" + "שדגכעיחלך" + "זסבהנמצתץ", // Hebrew
	"ๆไำพะัีรนย" + "ฟหกดเ้่าส" + "ผปแอิืทมใ", // Thai
	"ौैाीूबहगदज" + "ोे्िुपरकत" + "ॆंमनवलस,.", // Hindi
}

// printedName is a key as the settings spell it. It is the same with or without
// Caps Lock, which a terminal may report as Shift.
func printedName(k tea.Key) string {
	if k.Text != "" && k.Code != tea.KeySpace {
		return strings.ToLower(k.Text)
	}
	k.Code, k.BaseCode = unicode.ToLower(k.Code), 0
	return k.Keystroke()
}

// byPlace is the key in the same place on a US keyboard. Latin letters have none,
// because AZERTY and Dvorak players go by what is printed.
func byPlace(k tea.Key) (placed tea.Key, ok bool) {
	code := unicode.ToLower(k.Code)
	place := k.BaseCode
	if place == 0 && code > unicode.MaxASCII {
		place = placeInLayouts(code)
	}
	if place == 0 || 'a' <= code && code <= 'z' {
		return tea.Key{}, false
	}
	return tea.Key{Code: place, Mod: k.Mod &^ tea.ModShift}, true
}

func placeInLayouts(letter rune) rune {
	for _, layout := range layouts {
		if at := strings.IndexRune(layout, letter); at >= 0 {
			return rune(usKeys[utf8.RuneCountInString(layout[:at])])
		}
	}
	return 0
}

// without is a key as it would be if those modifiers were up.
func without(k tea.Key, modifiers tea.KeyMod) tea.Key {
	k.Mod &^= modifiers
	k.Text = ""
	return k
}

// isLineFeed reports whether a key is what some clients send for Enter.
func isLineFeed(k tea.Key) bool { return k.Code == 'j' && k.Mod == tea.ModCtrl }
