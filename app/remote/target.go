package remote

import (
	"errors"
	"fmt"
	"net/url"
	"strconv"
	"strings"
)

// The letters of ssh's options, from its manual.
const (
	optionsWithValue = "BbcDEeFIiJLlmOoPpQRSWw"
	// These make ssh do something else than run a command on its standard input and output.
	optionsWithoutSession = "fGNnOQsVW"
)

// Target is an ssh command line.
type Target struct {
	Options     []string
	Destination string
	Command     []string
}

// ParseArgs reads the arguments of ssh, whose options may also follow the destination.
func ParseArgs(args []string) (Target, error) {
	var t Target
	for optionsEnded := false; len(args) > 0; {
		arg, taken := args[0], 1
		switch isOption := !optionsEnded && len(arg) > 1 && arg[0] == '-'; {
		case isOption && arg == "--":
			optionsEnded = true
		case isOption:
			var err error
			taken, err = optionLength(args)
			if err != nil {
				return Target{}, err
			}
			t.Options = append(t.Options, args[:taken]...)
		case t.Destination == "":
			t.Destination = arg
		default:
			t.Command, taken = strings.Fields(strings.Join(args, " ")), len(args)
		}
		args = args[taken:]
	}
	if t.Destination == "" {
		return Target{}, errors.New("name a host: lolgrid ssh [SSH OPTIONS] [USER@]HOST [COMMAND]")
	}
	return t, nil
}

// optionLength returns how many arguments the first group of options takes up.
func optionLength(args []string) (int, error) {
	letters := args[0][1:]
	for at, letter := range letters {
		switch {
		case letter == '-':
			return 0, fmt.Errorf("ssh has no option %s; type lolgrid ssh --help", args[0])
		case strings.ContainsRune(optionsWithoutSession, letter):
			return 0, fmt.Errorf("a game cannot be played with ssh's option -%c", letter)
		case !strings.ContainsRune(optionsWithValue, letter):
		case at+1 < len(letters):
			return 1, nil
		case len(args) == 1:
			return 0, fmt.Errorf("ssh's option -%c needs a value", letter)
		default:
			return 2, nil
		}
	}
	return 1, nil
}

// IsURL reports whether an address starts with ssh://.
func IsURL(address string) bool { return strings.HasPrefix(strings.ToLower(address), "ssh://") }

// ParseURL reads ssh://[USER@]HOST[:PORT]. What it leaves out is left to ssh's own settings.
func ParseURL(address string) (Target, error) {
	bad := fmt.Errorf("%q is not an address: type ssh://[USER@]HOST[:PORT]", address)
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || u.Hostname()[0] == '-' || strings.Trim(u.Path, "/")+u.RawQuery+u.Fragment != "" {
		return Target{}, bad
	}
	t := Target{Destination: u.Hostname()}
	if user := u.User.Username(); user != "" {
		t.Options = append(t.Options, "-l", user)
	}
	if u.Port() != "" {
		if port, err := strconv.ParseUint(u.Port(), 10, 16); err != nil || port == 0 {
			return Target{}, bad
		}
		t.Options = append(t.Options, "-p", u.Port())
	}
	return t, nil
}
