package remote

import (
	"fmt"
	"strings"
	"testing"
)

func describe(target Target, err error) string {
	if err != nil {
		return err.Error()
	}
	return fmt.Sprint(target)
}

func TestParseArgs(t *testing.T) {
	for line, want := range map[string]string{
		"host":                           "{[] host []}",
		"-t -p 2222 bob@host join attic": "{[-t -p 2222] bob@host [join attic]}",
		"-tp2222 -4i key host":           "{[-tp2222 -4i key] host []}",
		"host -p 22 sprint -p 20":        "{[-p 22] host [sprint -p 20]}",
		"-o User=N -- host -t":           "{[-o User=N] host [-t]}",
		"-t":                             "name a host",
		"host -p":                        "-p needs a value",
		"-tN host":                       "option -N",
		"--port 22 host":                 "no option --port",
	} {
		if got := describe(ParseArgs(strings.Fields(line))); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", line, got, want)
		}
	}
}

func TestParseURL(t *testing.T) {
	const bad = "is not an address"
	for address, want := range map[string]string{
		"ssh://Alias":             "{[] Alias []}",
		"SSH://bob@host:2222/":    "{[-l bob -p 2222] host []}",
		"ssh://[::1]:5":           "{[-p 5] ::1 []}",
		"ssh://":                  bad,
		"ssh://host:0":            bad,
		"ssh://host:70000":        bad,
		"ssh://host/attic":        bad,
		"ssh://-oProxyCommand=ls": bad,
	} {
		if got := describe(ParseURL(address)); !strings.Contains(got, want) {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}
