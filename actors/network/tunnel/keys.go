package tunnel

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/crypto/ssh"
	"golang.org/x/crypto/ssh/agent"
)

// A host makes an account of the first key that it is offered, so keys come in
// OpenSSH's order: the agent's copies of these files, its other keys, these files.
var keyFiles = []string{"id_rsa", "id_ecdsa", "id_ed25519"}

// findKeys returns the user's keys, which can sign until ctx ends. Having none
// makes a guest, but having only keys that cannot be used is an error: their
// owner expects an account.
func findKeys(ctx context.Context, folder string) ([]ssh.Signer, error) {
	held := agentKeys(ctx)
	var preferred, files []ssh.Signer
	var trouble error
	for _, name := range keyFiles {
		path := filepath.Join(folder, name)
		if i := slices.IndexFunc(held, isKeyOf(path)); i >= 0 {
			preferred = append(preferred, held[i])
		}
		key, err := readKey(path)
		if err == nil {
			files = append(files, key)
		} else if !errors.Is(err, fs.ErrNotExist) {
			trouble = err
		}
	}
	if keys := slices.Concat(preferred, held, files); len(keys) > 0 {
		return keys, nil
	}
	return nil, trouble
}

// agentKeys is empty if no agent answers, which ssh passes over in silence too.
func agentKeys(ctx context.Context) []ssh.Signer {
	conn, err := new(net.Dialer).DialContext(ctx, "unix", os.Getenv("SSH_AUTH_SOCK"))
	if err != nil {
		return nil
	}
	context.AfterFunc(ctx, func() { _ = conn.Close() })
	keys, _ := agent.NewClient(conn).Signers()
	return keys
}

func isKeyOf(path string) func(ssh.Signer) bool {
	text, _ := os.ReadFile(path + ".pub")
	public, _, _, _, err := ssh.ParseAuthorizedKey(text)
	return func(key ssh.Signer) bool {
		return err == nil && bytes.Equal(key.PublicKey().Marshal(), public.Marshal())
	}
}

func readKey(path string) (ssh.Signer, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read your ssh key: %w", err)
	}
	key, err := ssh.ParsePrivateKey(bytes.TrimPrefix(text, []byte("\uFEFF")))
	if _, locked := errors.AsType[*ssh.PassphraseMissingError](err); locked {
		return nil, fmt.Errorf("your ssh key is locked by a passphrase and no agent holds it: run \"ssh-add %s\" first", path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot use your ssh key %s: %w", path, err)
	}
	return key, nil
}
