package main

import (
	"bytes"
	"crypto/ed25519"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
	"golang.org/x/crypto/ssh"
)

func TestAdminFlag(t *testing.T) {
	var keys []string
	for seed := range byte(2) {
		key, err := ssh.NewPublicKey(ed25519.NewKeyFromSeed(bytes.Repeat([]byte{seed}, ed25519.SeedSize)).Public())
		if err != nil {
			t.Fatal(err)
		}
		keys = append(keys, strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))))
	}
	file := func(name, text string) string {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	for _, args := range [][]string{
		{keys[0] + " Doe, Jane", keys[1] + ` the "boss"`, ""},
		{keys[0] + " a, b," + keys[1]},
		{`from="a,b" ` + keys[0] + "\n" + keys[1]},
		{file("a,b.pub", "\ufeff"+keys[0]+"\r\n# a comment\r\n"+keys[1]+" a, b\r\n")},
		{file("a.pub", keys[0]) + "," + file("b.pub", keys[1])},
		{file("a.pub", keys[0]) + "," + keys[1]},
	} {
		flags := newServe().Flags()
		for _, arg := range args {
			if err := flags.Set("admin", arg); err != nil {
				t.Fatal(err)
			}
		}
		admins, err := readAdmins(flags.Lookup("admin").Value.(pflag.SliceValue).GetSlice())
		same := func(admin ssh.PublicKey, key string) bool { return string(ssh.MarshalAuthorizedKey(admin)) == key+"\n" }
		if err != nil || !slices.EqualFunc(admins, keys, same) {
			t.Errorf("%q gave %d admins, %v", args, len(admins), err)
		}
	}
}

func TestTrustedProxies(t *testing.T) {
	proxies, err := parseProxies([]string{"10.0.0.0/24", " 192.0.2.1", "::1"})
	if got, want := fmt.Sprint(proxies), "[10.0.0.0/24 192.0.2.1/32 ::1/128]"; got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
	if _, err := parseProxies([]string{"example.org"}); err == nil {
		t.Error("a name was taken")
	}
}
