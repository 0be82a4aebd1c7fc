package profile

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/lolgrid/lolgrid/proto"
)

// value is a kind of setting. Its errors go on from the setting's name.
type value interface {
	read(literal) error
	check() error
	toml() string
}

// literal is the right-hand side of a line of TOML.
type literal struct {
	kind  unstable.Kind
	text  string
	items []literal
}

func (l literal) asText() (string, error) {
	if l.kind != unstable.String {
		return "", errors.New("must be text in quotes")
	}
	return l.text, nil
}

// asList takes a lone text as a list of one.
func (l literal) asList() ([]string, error) {
	if l.kind != unstable.Array {
		l.items = []literal{l}
	}
	var list []string
	for _, item := range l.items {
		text, err := item.asText()
		if err != nil {
			return nil, fmt.Errorf("%w, or a list of such texts", err)
		}
		list = append(list, text)
	}
	return list, nil
}

func quoteList(list []string) string {
	quoted := make([]string, len(list))
	for i, text := range list {
		quoted[i] = strconv.Quote(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

type nickname struct{ *proto.Name }

func (n nickname) toml() string { return strconv.Quote(string(*n.Name)) }

func (n nickname) read(l literal) error {
	text, err := l.asText()
	*n.Name = proto.Name(text)
	return err
}

func (n nickname) check() error {
	if *n.Name == "" {
		return nil
	}
	if n.Is(proto.HostName) {
		return fmt.Errorf("cannot be %q: the lobby goes by that", proto.HostName)
	}
	if err := n.Check(); err != nil {
		return fmt.Errorf("is not allowed: %w", err)
	}
	return nil
}

type choice[T ~string] struct {
	chosen  *T
	options []T
}

func (c choice[T]) toml() string { return strconv.Quote(string(*c.chosen)) }

func (c choice[T]) read(l literal) error {
	text, err := l.asText()
	*c.chosen = T(strings.ToLower(strings.TrimSpace(text)))
	return err
}

func (c choice[T]) check() error {
	if !slices.Contains(c.options, *c.chosen) {
		return fmt.Errorf("must be %s, not %q", oneOf(c.options), *c.chosen)
	}
	return nil
}

func oneOf[T ~string](options []T) string {
	words := make([]string, len(options))
	for i, option := range options {
		words[i] = string(option)
	}
	last := len(words) - 1
	return strings.Join(words[:last], ", ") + " or " + words[last]
}

// number is written as a count of its unit.
type number[T ~int | ~int64] struct {
	value             *T
	least, most, unit T
}

func milliseconds(d *time.Duration, most time.Duration) number[time.Duration] {
	return number[time.Duration]{d, 0, most, time.Millisecond}
}

func (n number[T]) toml() string { return fmt.Sprintf("%d # %s", *n.value/n.unit, n.span()) }

func (n number[T]) span() string { return fmt.Sprintf("from %d to %d", n.least/n.unit, n.most/n.unit) }

func (n number[T]) read(l literal) error {
	count, err := strconv.ParseInt(l.text, 0, 32)
	if err != nil || l.kind != unstable.Integer {
		return fmt.Errorf("must be a whole number %s, without quotes", n.span())
	}
	*n.value = T(count) * n.unit
	return nil
}

func (n number[T]) check() error {
	if *n.value < n.least || *n.value > n.most {
		return fmt.Errorf("must be %s, not %d", n.span(), *n.value/n.unit)
	}
	return nil
}

type hosts struct{ list *[]string }

const maxHostBytes = 300

func (h hosts) toml() string { return quoteList(*h.list) }

func (h hosts) read(l literal) (err error) {
	*h.list, err = l.asList()
	return err
}

func (h hosts) check() error {
	if len(*h.list) > MaxRecent {
		return fmt.Errorf("can hold at most %d hosts", MaxRecent)
	}
	for _, host := range *h.list {
		if host == "" || len(host) > maxHostBytes || proto.Clean(host) != host {
			return fmt.Errorf("holds %.40q, which is not a host", host)
		}
	}
	return nil
}
