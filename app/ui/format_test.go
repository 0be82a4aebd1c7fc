package ui_test

import (
	"testing"

	"github.com/lolgrid/lolgrid/app/ui"
)

func TestSentence(t *testing.T) {
	for text, want := range map[string]string{"": "", "échec": "Échec.", "No room.": "No room.", "two\nlines": "Two lines."} {
		if got := ui.Sentence(text); got != want {
			t.Errorf("Sentence(%q) = %q, want %q", text, got, want)
		}
	}
}
