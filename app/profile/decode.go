package profile

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/lolgrid/lolgrid/proto"
)

// maxPathBytes is longer than any setting's name. Tables nested n deep would take n² bytes of paths.
const maxPathBytes = 64

// DecodeSettings reads what Encode writes, or what a person made of it. For a
// mistake it returns the defaults, and an error that names the line or the setting.
func DecodeSettings(text []byte) (Settings, error) {
	s, err := decodeSettings(text)
	if err != nil {
		return Defaults(), err
	}
	return s, nil
}

func decodeSettings(text []byte) (Settings, error) {
	values, err := parse(text)
	if err != nil {
		return Settings{}, err
	}
	if version, ok := values["version"].(int64); ok && version > formatVersion {
		return Settings{}, fmt.Errorf("version %d is from a newer lolgrid; this one reads up to version %d", version, formatVersion)
	}
	doc, bindings := newDocument(Defaults()), make(Keys)
	for _, path := range slices.Sorted(maps.Keys(values)) {
		name, inKeys := strings.CutPrefix(path, "keys.")
		if control := Control(name); inKeys && slices.Contains(allControls, control) {
			bindings[control], err = decodeKeys(path, values[path])
		} else {
			err = doc.set(path, values[path])
		}
		if err != nil {
			return Settings{}, err
		}
	}
	doc.Theme, doc.Bots.Rules, doc.Keys.Preset = lowerCase(doc.Theme), lowerCase(doc.Bots.Rules), lowerCase(doc.Keys.Preset)
	if err := doc.check(); err != nil {
		return Settings{}, err
	}
	s := doc.settings(bindings)
	return s, s.Keys.check()
}

func lowerCase[T ~string](word T) T { return T(strings.ToLower(strings.TrimSpace(string(word)))) }

// parse returns a file's values by their dotted paths, in lower case.
func parse(text []byte) (map[string]any, error) {
	if len(text) > maxSettingsBytes {
		return nil, fmt.Errorf("the settings are over %d KiB", maxSettingsBytes>>10)
	}
	var tables map[string]any
	err := toml.Unmarshal(text, &tables)
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return nil, fmt.Errorf("line %d: this is not valid TOML: %s", line, proto.Clean(strings.TrimPrefix(err.Error(), "toml: ")))
	}
	if err != nil {
		return nil, err
	}
	values := make(map[string]any)
	return values, flatten(values, "", tables)
}

func flatten(values map[string]any, path string, value any) error {
	if len(path) > maxPathBytes {
		return fmt.Errorf("there is no setting called %.40q", path)
	}
	if table, ok := value.(map[string]any); ok {
		for key, item := range table {
			if err := flatten(values, strings.TrimPrefix(path+"."+strings.ToLower(key), "."), item); err != nil {
				return err
			}
		}
		return nil
	}
	if list, ok := value.([]any); ok && len(list) == 1 {
		if table, ok := list[0].(map[string]any); ok { // [[bots]] for [bots]
			return flatten(values, path, table)
		}
	}
	if _, twice := values[path]; twice {
		return fmt.Errorf("%.40q is set twice", path)
	}
	values[path] = value
	return nil
}

// set decodes one value strictly. Values go one at a time so that an error can name its setting.
func (d *document) set(path string, value any) error {
	if host, lone := value.(string); lone && path == "recent" {
		value = []string{host}
	}
	for _, key := range slices.Backward(strings.SplitN(path, ".", 2)) {
		value = map[string]any{key: value}
	}
	text, err := toml.Marshal(value)
	if err == nil {
		err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(d)
	}
	if _, unknown := errors.AsType[*toml.StrictMissingError](err); unknown {
		return fmt.Errorf("there is no setting called %.40q", path)
	}
	if err != nil {
		return fmt.Errorf("%.40q has the wrong kind of value: text goes in quotes, but whole numbers, true and false do not", path)
	}
	return nil
}

// decodeKeys takes a list of keys, or a lone key.
func decodeKeys(path string, value any) ([]string, error) {
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	var keys []string
	for _, item := range list {
		key, isText := item.(string)
		if !isText {
			return nil, fmt.Errorf("%s must be text in quotes, or a list of such texts", path)
		}
		key = normalizeKey(key)
		switch key {
		case "shift", "ctrl":
			keys = append(keys, "left"+key, "right"+key)
		default:
			keys = append(keys, key)
		}
	}
	return keys, nil
}
