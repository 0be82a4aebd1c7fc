package ring_test

import (
	"flag"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/lolgrid/lolgrid/proto"
	"github.com/lolgrid/lolgrid/proto/ring"
)

var update = flag.Bool("update", false, "rewrite the scenarios with what the ring does")

// TestScenarios plays each file of testdata as the player a. A line at the margin
// is a comment or a command; the indented lines under it are all that the ring
// does in answer, with the time. @b is the address of b, and a board is written
// as the number in its first cell.
//
//	start PLAYER… [/ STARBOARD LARBOARD]  a player is NAME, or NAME@b at another's address
//	call NAME                             a HOHAI on a new link
//	hear LINK TEXT                        a message in lolspeak, or "board N"
//	greet LINK                            the expected greeting
//	answer LINK                           from now on its boards are answered, and not listed
//	closed LINK, wait DURATION, show N, attack N, lose, freeze
//	stall DURATION                        like wait, but the ring gets no Tick until the end
//	view                                  what the screen would be told
func TestScenarios(t *testing.T) {
	files, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(files) == 0 {
		t.Fatalf("found no scenario: %v", err)
	}
	for _, file := range files {
		t.Run(strings.TrimSuffix(filepath.Base(file), ".txt"), func(t *testing.T) {
			text, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			want := strings.ReplaceAll(string(text), "\r\n", "\n")
			got := play(t, want)
			if *update {
				if err := os.WriteFile(file, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			} else if got != want {
				t.Errorf("\n%s", diff.Diff(file, []byte(want), "the ring", []byte(got)))
			}
		})
	}
}

// A stage is one game of a scenario.
type stage struct {
	t        *testing.T
	out      *strings.Builder
	effects  proto.Effects
	ring     *ring.Ring
	now      time.Duration
	outcome  ring.Outcome
	links    map[string]proto.LinkID
	labels   map[proto.LinkID]string
	answered []proto.LinkID
}

func play(t *testing.T, script string) string {
	var out strings.Builder
	var s *stage
	for line := range strings.Lines(script) {
		if strings.HasPrefix(line, " ") {
			continue
		}
		out.WriteString(line)
		verb, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch verb {
		case "", "#":
			continue
		case "start":
			s = &stage{t: t, out: &out, links: map[string]proto.LinkID{}, labels: map[proto.LinkID]string{}}
			s.start(rest)
		default:
			s.do(verb, rest)
		}
		s.report()
	}
	return out.String()
}

// Addresses end in the code of their owner's letter.
const host = "192.0.2.1:"

var address = regexp.MustCompile(regexp.QuoteMeta(host) + `\d+`)

func addressOf(letter string) netip.AddrPort {
	return netip.MustParseAddrPort(host + strconv.Itoa(int(letter[0])))
}

func letterOf(address string) string { return string(rune(netip.MustParseAddrPort(address).Port())) }

func (s *stage) start(args string) {
	list, neighbours, given := strings.Cut(args, "/")
	var roster proto.Roster
	players := strings.Fields(list)
	for _, player := range players {
		name, _, _ := strings.Cut(player, "@")
		roster = append(roster, proto.Player{Name: proto.Name(name), Address: addressOf(player[len(player)-1:])})
	}
	sides := strings.Fields(neighbours)
	if !given {
		me := slices.Index(players, "a")
		sides = []string{players[(me+1)%len(players)], players[(me+len(players)-1)%len(players)]}
	}
	s.ring = ring.New(0, &s.effects, "a", roster, proto.Neighbours{Starboard: addressOf(sides[0]), Larboard: addressOf(sides[1])})
}

func (s *stage) do(verb, args string) {
	switch verb {
	case "call":
		id := proto.LinkID(-1 - len(s.links))
		s.label(id, "from-"+args)
		s.ring.Call(s.now, id, proto.Name(args))
	case "hear":
		label, text, _ := strings.Cut(args, " ")
		if lines, from := s.ring.Hear(s.now, s.link(label), s.message(text)); lines != 0 || from != "" {
			s.log("penalty of %d from %s", lines, from)
		}
	case "greet":
		s.ring.Hear(s.now, s.link(args), proto.Greeting{Name: proto.Name(args[len("to-"):][:1])})
	case "answer":
		s.answered = append(s.answered, s.link(args))
	case "closed":
		s.ring.Closed(s.now, s.link(args))
	case "wait":
		s.wait(must(time.ParseDuration(args)))
	case "stall":
		s.now += must(time.ParseDuration(args))
		s.ring.Tick(s.now)
	case "show":
		s.ring.Show(s.now, board(args))
	case "attack":
		s.ring.Attack(must(strconv.Atoi(args)))
	case "lose":
		s.ring.Lose()
	case "freeze":
		s.ring.Freeze()
	case "view":
		s.view()
	default:
		s.t.Fatalf("unknown command %q", verb)
	}
}

// wait ticks only when the ring asks for it.
func (s *stage) wait(d time.Duration) {
	end := s.now + d
	for s.ring.Deadline() <= end {
		s.now = s.ring.Deadline()
		s.ring.Tick(s.now)
		s.report()
		if s.ring.Deadline() <= s.now {
			s.t.Fatalf("a Tick left the deadline at %v, after:\n%s", s.now, s.out)
		}
	}
	s.now = end
}

func (s *stage) view() {
	side := func(side *ring.Neighbour) string {
		if !side.Linked {
			return fmt.Sprintf("%q, not linked", side.Name)
		}
		return fmt.Sprintf("%q with board %d", side.Name, len(side.Board)/proto.BoardWidth)
	}
	var players []string
	for name, out := range s.ring.Players() {
		if out {
			name += "(out)"
		}
		players = append(players, string(name))
	}
	s.log("starboard %s; larboard %s; ring %s", side(s.ring.Starboard()), side(s.ring.Larboard()), players)
}

func (s *stage) report() {
	for _, effect := range slices.Clone(s.effects.Take()) {
		switch e := effect.(type) {
		case proto.Dial:
			s.log("dial %s", s.label(e.Link, "to-"+letterOf(e.Address)))
		case proto.Close:
			s.log("close %s", s.labels[e.Link])
		case proto.Send:
			s.sent(e.Link, e.Message)
		}
	}
	if outcome := s.ring.Outcome(); outcome != s.outcome {
		s.outcome = outcome
		s.log("outcome: %s", [...]string{"playing", "won", "lost", "no contest", "blocked", "frozen"}[outcome])
	}
}

func (s *stage) sent(id proto.LinkID, m proto.Message) {
	switch board, ok := m.(proto.Board); {
	case !ok:
		text := strings.TrimSpace(string(m.Append(nil)))
		s.log("%s: %s", s.labels[id], address.ReplaceAllStringFunc(text, func(a string) string { return "@" + letterOf(a) }))
	case slices.Contains(s.answered, id):
		s.ring.Hear(s.now, id, proto.Ack)
	default:
		s.log("%s: board %d", s.labels[id], len(board)/proto.BoardWidth)
	}
}

func (s *stage) log(format string, args ...any) {
	fmt.Fprintf(s.out, "    %-6v %s\n", s.now, fmt.Sprintf(format, args...))
}

// label names a link. The second to b is to-b2.
func (s *stage) label(id proto.LinkID, base string) string {
	label := base
	for n := 2; s.links[label] != 0; n++ {
		label = base + strconv.Itoa(n)
	}
	s.links[label], s.labels[id] = id, label
	return label
}

func (s *stage) link(label string) proto.LinkID {
	if s.links[label] == 0 {
		s.t.Fatalf("there is no link %s, after:\n%s", label, s.out)
	}
	return s.links[label]
}

func (s *stage) message(text string) proto.Message {
	if number, ok := strings.CutPrefix(text, "board "); ok {
		return board(number)
	}
	if head, tail, ok := strings.Cut(text, "@"); ok {
		text = head + addressOf(tail).String() + tail[1:]
	}
	return must(proto.NewReader(strings.NewReader(text+"\n"), proto.FromPeer).Read())
}

// board is told from others by its height.
func board(number string) proto.Board {
	return proto.Board(strings.Repeat("p", proto.BoardWidth*int(number[0]-'0')))
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
