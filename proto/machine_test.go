package proto_test

import (
	"reflect"
	"testing"

	"github.com/lolgrid/lolgrid/proto"
)

func TestEffectsComeOutInOrderAndOnce(t *testing.T) {
	var effects proto.Effects
	door := effects.Listen(4242)
	link := effects.Dial("1.2.3.4:5", lobby)
	effects.Send(link, proto.Ping, proto.Start)
	effects.Close(link)
	effects.Unlisten(door)
	want := []proto.Effect{
		proto.Listen{Listener: door, Port: 4242},
		proto.Dial{Link: link, Address: "1.2.3.4:5", Speaker: lobby},
		proto.Send{Link: link, Message: proto.Ping},
		proto.Send{Link: link, Message: proto.Start},
		proto.Close{Link: link},
		proto.Unlisten{Listener: door},
	}
	if got := effects.Take(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if again := effects.Take(); len(again) > 0 {
		t.Errorf("taken twice: %+v", again)
	}
	if next := effects.Dial("1.2.3.4:5", lobby); door == 0 || link < 1 || next <= link {
		t.Errorf("door %d, link %d, then link %d: want no zero, and links that count up", door, link, next)
	}
}
