package remote

import (
	"errors"
	"testing"

	"github.com/lolgrid/lolgrid/app/profile/profiletest"
	"github.com/lolgrid/lolgrid/app/ui"
)

// An honest client never asks this, so only a test of the host's end can.
func TestTheHostTakesNoRingsGameOnTrust(t *testing.T) {
	file, err := profiletest.Idle(1).MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	s := &service{config: ServiceConfig{Host: &ui.HostServices{Account: account{}}}}
	if err := s.Record(file, new(Recorded)); !errors.Is(err, errUnrefereed) {
		t.Errorf("got %v", err)
	}
}
