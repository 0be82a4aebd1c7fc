// Package term runs a Bubble Tea model on a terminal at the far end of an ssh
// session: it decodes the keys and writes the frames. It also reads what an
// environment says about a terminal, which the local program needs too.
package term

import (
	"cmp"
	"strings"

	"github.com/charmbracelet/colorprofile"
	uv "github.com/charmbracelet/ultraviolet"
)

// Variables are the environment variables, besides TERM, that this package reads.
var Variables = []string{"COLORTERM", "NO_COLOR", "CLICOLOR", "CLICOLOR_FORCE", "WT_SESSION", "LC_ALL", "LC_CTYPE", "LANG"}

// NeedsASCII reports whether the locale in environ names a charset other than UTF-8.
// A locale that names none, such as C, says nothing about the terminal.
func NeedsASCII(environ []string) bool {
	env := uv.Environ(environ)
	locale := cmp.Or(env.Getenv("LC_ALL"), env.Getenv("LC_CTYPE"), env.Getenv("LANG"))
	locale, _, _ = strings.Cut(locale, "@") // language_TERRITORY.charset@modifier
	_, charset, _ := strings.Cut(locale, ".")
	return charset != "" && !strings.EqualFold(strings.ReplaceAll(charset, "-", ""), "utf8")
}

// ColorProfile returns the colours that environ allows. Unlike colorprofile.Detect,
// it does not consult this machine's terminfo or run tmux.
func ColorProfile(environ []string) colorprofile.Profile {
	if uv.Environ(environ).Getenv("NO_COLOR") != "" { // colorprofile takes only "1" and "true"
		return colorprofile.ASCII
	}
	return max(colorprofile.Env(environ), colorprofile.ASCII)
}
