package term

import (
	"strings"
	"testing"

	"github.com/charmbracelet/colorprofile"
)

func TestNeedsASCII(t *testing.T) {
	for environ, want := range map[string]bool{
		"":                                   false,
		"LANG=C":                             false,
		"LANG=en_US.UTF-8":                   false,
		"LANG=de_DE.utf8@euro":               false,
		"LC_CTYPE=UTF-8 LANG=ru_RU.KOI8-R":   false,
		"LC_ALL=C.UTF-8 LC_CTYPE=ja.eucJP":   false,
		"LANG=de_DE.ISO-8859-1":              true,
		"LC_ALL= LANG=de_DE.ISO8859-15@euro": true,
		"LC_CTYPE=ja.eucJP LANG=en_US.UTF-8": true,
	} {
		if got := NeedsASCII(strings.Fields(environ)); got != want {
			t.Errorf("%s: got %v", environ, got)
		}
	}
}

func TestColorProfile(t *testing.T) {
	t.Setenv("COLORTERM", "truecolor")
	for environ, want := range map[string]colorprofile.Profile{
		"TERM=xterm":                     colorprofile.ANSI,
		"TERM=xterm-256color NO_COLOR=":  colorprofile.ANSI256,
		"TERM=xterm COLORTERM=truecolor": colorprofile.TrueColor,
		"TERM=xterm-kitty NO_COLOR=yes":  colorprofile.ASCII,
		"TERM=xterm-kitty NO_COLOR=0":    colorprofile.ASCII,
		"TERM=dumb":                      colorprofile.ASCII,
	} {
		if got := ColorProfile(strings.Fields(environ)); got != want {
			t.Errorf("%s: got %v, want %v", environ, got, want)
		}
	}
}
