package proto_test

import (
	"bytes"
	"flag"
	"io"
	"net/netip"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/lolgrid/lolgrid/proto"
)

// TestMain fixes the seed of the property tests, unless -rapid.seed gives another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "2011"); err != nil {
		panic(err)
	}
	m.Run()
}

// anyText mixes any characters with the pieces most likely to confuse a Reader.
var anyText = rapid.Map(rapid.SliceOfN(rapid.OneOf(
	rapid.StringN(0, 4, -1),
	rapid.SampledFrom([]string{".", " ", "\t", "\r\n", "{}", "@", ", ", " NAO", "\x1b", "\xff", "\u202e", "\u200d", "\u0301", "猫"}),
), 0, 12), func(parts []string) string { return strings.Join(parts, "") })

// A generator draws the fields of messages.
type generator struct{ *rapid.T }

func (d generator) number(least, most int) int {
	return rapid.IntRange(least, most).Draw(d.T, "number")
}
func (d generator) flag() bool       { return d.number(0, 1) == 1 }
func (d generator) port() uint16     { return uint16(d.number(1, 65535)) }
func (d generator) text() string     { return proto.Clean(anyText.Draw(d.T, "text")) }
func (d generator) name() proto.Name { return proto.SuggestName(d.text()) }

func (d generator) address() netip.AddrPort {
	size := rapid.SampledFrom([]int{4, 16}).Draw(d.T, "size")
	ip, _ := netip.AddrFromSlice(rapid.SliceOfN(rapid.Byte(), size, size).Draw(d.T, "ip"))
	return netip.AddrPortFrom(ip.Unmap(), d.port())
}

func (d generator) messages(from proto.Speaker) []proto.Message {
	switch from {
	case peer:
		return []proto.Message{
			proto.Hello{Name: d.name()}, proto.Greeting{Name: d.name()}, d.board(), proto.Ack,
			proto.Penalty(d.number(0, proto.MaxPenalty)), proto.Lost{Side: proto.Larboard, Successor: d.address()},
		}
	case client:
		return []proto.Message{
			proto.Intro{Port: d.port(), Name: d.name()}, proto.Say{Text: d.text()}, proto.Return{Port: d.port()},
			proto.Report{Won: d.flag(), Sent: d.number(0, 1e9), By: d.name()}, proto.PlayerBoard{Name: d.name(), Board: d.board()},
		}
	default:
		return []proto.Message{
			proto.Welcome{Name: d.name()}, proto.Chat{From: d.name(), Text: d.text()}, proto.Refusal{Reason: d.text()},
			proto.Seed(d.number(1, proto.MaxSeed)), proto.Neighbours{Starboard: d.address(), Larboard: d.address()},
			proto.Roster{{Name: d.name(), Address: d.address()}, {Name: d.name(), Address: d.address()}},
			proto.Boards{{Name: d.name(), Board: d.board()}},
			proto.Room{Name: proto.MainRoom, Master: d.name(), Rules: proto.Classic, Playing: d.flag(), Seats: []proto.Seat{
				{Name: d.name(), Kind: proto.Bot, Status: proto.Playing, Sent: d.number(0, 1e9)},
			}},
		}
	}
}

func TestAnyConversationSurvivesTheWire(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := generator{t}
		from := rapid.SampledFrom([]proto.Speaker{peer, client, lobby}).Draw(t, "speaker")
		sent := rapid.Permutation(d.messages(from)).Draw(t, "messages")
		var wire []byte
		for _, m := range sent {
			wire = m.Append(wire)
		}
		var parts []io.Reader
		for len(wire) > 0 {
			cut := d.number(1, len(wire))
			parts, wire = append(parts, bytes.NewReader(wire[:cut])), wire[cut:]
		}
		if got, err := readAll(io.MultiReader(parts...), from); err != nil || !reflect.DeepEqual(got, sent) {
			t.Fatalf("sent %+v, got %+v, %v", sent, got, err)
		}
	})
}

func TestAnyTextCanBeMadeSafe(t *testing.T) {
	unsafe := func(r rune) bool { return unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp) }
	rapid.Check(t, func(t *rapid.T) {
		text := anyText.Draw(t, "text")
		if clean := proto.Clean(text); !utf8.ValidString(clean) || strings.ContainsFunc(clean, unsafe) || proto.Clean(clean) != clean {
			t.Fatalf("cleaned to %q", clean)
		}
		name := proto.SuggestName(text)
		for _, name := range []proto.Name{name, name.Numbered(generator{t}.number(2, 9999))} {
			if err := name.Check(); err != nil {
				t.Fatalf("%q: %v", name, err)
			}
		}
	})
}

func (d generator) board() proto.Board {
	cells := bytes.Repeat([]byte("."), proto.BoardHeight*proto.BoardWidth)
	for range d.number(0, 10) {
		cells[d.number(0, len(cells)-1)] = proto.Letters[d.number(0, len(proto.Letters)-1)]
	}
	return proto.NewBoard(cells)
}
