package tunnel

import (
	"bytes"
	"crypto/ed25519"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/knownhosts"
)

const knownHostsFile = "known_hosts"

// strangerError is the key of a host that known_hosts does not list.
type strangerError struct {
	host string
	key  ssh.PublicKey
}

func (e *strangerError) Error() string {
	return fmt.Sprintf("the host key of %s (%s) was not accepted", e.host, ssh.FingerprintSHA256(e.key))
}

// knownHost is what known_hosts says about one host.
type knownHost struct {
	lookUp  ssh.HostKeyCallback
	keys    []knownhosts.KnownKey
	verdict error // why check refused the host
}

func readKnownHosts(folder, address string) (*knownHost, error) {
	path := filepath.Join(folder, knownHostsFile)
	paths := []string{path}
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		paths = nil
	}
	lookUp, err := knownhosts.New(paths...)
	if err != nil {
		return nil, fmt.Errorf("cannot read your known hosts: %w", err)
	}

	// The library lists a host's keys only when it refuses another.
	known := &knownHost{lookUp: lookUp}
	nobody, _ := ssh.NewPublicKey(make(ed25519.PublicKey, ed25519.PublicKeySize))
	if refusal, ok := errors.AsType[*knownhosts.KeyError](lookUp(address, &net.TCPAddr{}, nobody)); ok {
		lines := bytes.Split(text, []byte("\n"))
		known.keys = slices.DeleteFunc(refusal.Want, func(key knownhosts.KnownKey) bool {
			return key.Line <= len(lines) && bytes.HasPrefix(lines[key.Line-1], []byte("@cert-authority"))
		})
	}
	return known, nil
}

// algorithms puts the known kinds of key first, lest the host show another and
// seem to have changed.
func (k *knownHost) algorithms() []string {
	var known, others []string
	for _, algorithm := range ssh.SupportedAlgorithms().HostKeys {
		kind := algorithm
		if kind == ssh.KeyAlgoRSASHA256 || kind == ssh.KeyAlgoRSASHA512 {
			kind = ssh.KeyAlgoRSA
		}
		if slices.ContainsFunc(k.keys, func(key knownhosts.KnownKey) bool { return key.Key.Type() == kind }) {
			known = append(known, algorithm)
		} else {
			others = append(others, algorithm)
		}
	}
	return append(known, others...)
}

func (k *knownHost) check(address string, remote net.Addr, key ssh.PublicKey) error {
	host, err := knownhosts.Normalize(address), k.lookUp(address, remote, key)
	_, unlisted := errors.AsType[*knownhosts.KeyError](err)
	switch {
	case err == nil:
		return nil
	case !unlisted:
		k.verdict = fmt.Errorf("the host key of %s is refused: %w", host, err)
	case len(k.keys) == 0:
		k.verdict = &strangerError{host, key}
	default:
		k.verdict = fmt.Errorf("the host key of %s has changed, so somebody may be posing as it; it is now %s, "+
			"unlike line %d of %s. If its owner changed it, run: ssh-keygen -R '%s'",
			host, ssh.FingerprintSHA256(key), k.keys[0].Line, k.keys[0].Filename, host)
	}
	return k.verdict
}

func remember(folder string, stranger *strangerError) error {
	path, entry := filepath.Join(folder, knownHostsFile), knownhosts.Line([]string{stranger.host}, stranger.key)+"\n"
	if text, _ := os.ReadFile(path); len(text) > 0 && !bytes.HasSuffix(text, []byte("\n")) {
		entry = "\n" + entry
	}
	_ = os.MkdirAll(folder, 0o700) // if this fails, so does the next step
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err == nil {
		_, err = file.WriteString(entry)
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		return fmt.Errorf("cannot remember the host key: %w", err)
	}
	return nil
}
