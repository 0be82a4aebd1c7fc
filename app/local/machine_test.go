package local

import "testing"

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]Address{
		"example.org":                 {"example.org:4241", false},
		"Example.org:5":               {"example.org:5", false},
		"::1":                         {"[::1]:4241", false},
		"[::1]":                       {"[::1]:4241", false},
		"[::1]:5":                     {"[::1]:5", false},
		"ssh://example.org":           {"example.org:22", true},
		"SSH://mia@example.org:2222/": {"example.org:2222", true},
	} {
		if got, err := ParseAddress(text); got != want || err != nil {
			t.Errorf("%q is %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "ssh://", ":5", "host:0", "host:70000", "http://host", "lolgrid join host"} {
		if got, err := ParseAddress(text); err == nil {
			t.Errorf("%q is taken for %v", text, got)
		}
	}
}
