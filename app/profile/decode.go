package profile

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/lolgrid/lolgrid/proto"
)

// DecodeSettings reads what Encode writes, or what a person made of it. For a
// mistake it returns the defaults, and an error that names the line.
func DecodeSettings(text []byte) (Settings, error) {
	doc, err := parse(text)
	if err != nil {
		return Defaults(), err
	}
	s, err := doc.settings()
	if mistake, ok := errors.AsType[mistakeError](err); ok {
		line := 1
		for _, path := range mistake.paths {
			line = max(line, doc[path].line)
		}
		return Defaults(), fmt.Errorf("line %d: %w", line, err)
	}
	return s, err
}

// document is a TOML file's values by their dotted paths, in lower case.
type document map[string]assignment

type assignment struct {
	literal
	line int
}

func (doc document) settings() (Settings, error) {
	s, version, preset := Defaults(), formatVersion, Guideline
	unread := maps.Clone(doc)
	if err := unread.take(field{path: "version", value: number[int]{&version, 1, math.MaxInt32, 1}}); err != nil {
		return s, err
	}
	if version > formatVersion {
		return s, blame(fmt.Errorf("version %d is from a newer lolgrid; this one reads version %d", version, formatVersion), "version")
	}
	for _, f := range append(s.fields(), field{path: "keys.preset", value: choice[Preset]{&preset, Presets}}) {
		if err := unread.take(f); err != nil {
			return s, err
		}
	}
	s.Keys = preset.Keys()
	for _, c := range Controls {
		if err := unread.takeKeys(s.Keys, c); err != nil {
			return s, err
		}
	}
	if len(unread) > 0 {
		first := slices.MinFunc(slices.Sorted(maps.Keys(unread)), func(a, b string) int { return doc[a].line - doc[b].line })
		return s, blame(fmt.Errorf("there is no setting called %q", first), first)
	}
	return s, s.Keys.check()
}

// take moves a setting out of the document, if it is there.
func (doc document) take(f field) error {
	found, ok := doc[f.path]
	if !ok {
		return nil
	}
	delete(doc, f.path)
	if err := f.value.read(found.literal); err != nil {
		return f.blame(err)
	}
	return f.blame(f.value.check())
}

func (doc document) takeKeys(keys Keys, c Control) error {
	found, ok := doc[c.path()]
	if !ok {
		return nil
	}
	delete(doc, c.path())
	list, err := found.asList()
	for i, key := range list {
		list[i] = spellKey(key)
	}
	keys[c] = list
	return field{path: c.path()}.blame(err)
}

// parse reads the text twice, since the library's decoder knows all of TOML's
// rules but only its parser knows the line of each value.
func parse(text []byte) (document, error) {
	if err := toml.Unmarshal(text, new(map[string]any)); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			return nil, fmt.Errorf("line %d: this is not valid TOML: %s", line, proto.Clean(strings.TrimPrefix(err.Error(), "toml: ")))
		}
		return nil, err
	}
	var (
		parser unstable.Parser
		table  string
	)
	doc := make(document)
	for parser.Reset(text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind != unstable.KeyValue {
			table = pathOf("", node)
		} else if err := doc.add(&parser, table, node); err != nil {
			return nil, err
		}
	}
	return doc, parser.Error()
}

func (doc document) add(parser *unstable.Parser, table string, pair *unstable.Node) error {
	path, value := pathOf(table, pair), pair.Value()
	if value.Kind == unstable.InlineTable {
		for pairs := value.Children(); pairs.Next(); {
			if err := doc.add(parser, path, pairs.Node()); err != nil {
				return err
			}
		}
		return nil
	}
	line := parser.Shape(value.Next().Raw).Start.Line // the key follows its value
	if earlier, twice := doc[path]; twice {
		return fmt.Errorf("line %d: %q is already set on line %d", line, path, earlier.line)
	}
	doc[path] = assignment{literalOf(value), line}
	return nil
}

func pathOf(table string, node *unstable.Node) string {
	path := []string{table}
	for parts := node.Key(); parts.Next(); {
		path = append(path, strings.ToLower(string(parts.Node().Data)))
	}
	return strings.TrimPrefix(strings.Join(path, "."), ".")
}

func literalOf(node *unstable.Node) literal {
	l := literal{kind: node.Kind, text: string(node.Data)}
	for items := node.Children(); items.Next(); {
		l.items = append(l.items, literalOf(items.Node()))
	}
	return l
}
