package local

import "testing"

func TestCheckAddress(t *testing.T) {
	for _, text := range []string{"example.org", "Example.org:5", "::1", "[::1]", "[::1]:5", "ssh://example.org", "SSH://mia@example.org:2222/"} {
		if err := CheckAddress(text); err != nil {
			t.Errorf("%q: %v", text, err)
		}
	}
	for _, text := range []string{"", "ssh://", ":5", "host:0", "host:70000", "http://host", "lolgrid join host"} {
		if CheckAddress(text) == nil {
			t.Errorf("%q is taken for an address", text)
		}
	}
}
